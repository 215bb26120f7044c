#include "import/tflite/postprocess.h"

#include <flatbuffers/flexbuffers.h>
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/metadata_keys.h"
#include "import/tflite/operation.h"

namespace nngen::tflite_import {
namespace {

[[noreturn]] void refuse_postprocess(const std::string& problem) {
  refuse("its TFLite_Detection_PostProcess {}; convert the model again", problem);
}

std::vector<float> anchor_values(const format::File& file, int64_t index, FileTensors& tensors) {
  const format::Operator* producer = tensors.producer(index);
  if (producer && operator_type(file, *producer) == "DEQUANTIZE" && elements(producer->inputs()).size() == 1)
    index = elements(producer->inputs()).front();
  const Operand* anchors = tensors.constant(index);
  if (!anchors) return {};
  const auto reals = anchors->as_reals();
  std::vector<float> values(reals->data.begin(), reals->data.end());
  if (tensors.is_quantized(index)) {
    const CodeScales meaning = tensors.scales(index);
    for (float& value : values) value = (value - meaning.zeros.front()) * meaning.scales.front();
  }
  return values;
}

nlohmann::ordered_json postprocess_options(const format::Operator& op) {
  const std::vector<uint8_t> bytes = elements<uint8_t>(op.custom_options());
  if (!flexbuffers::VerifyBuffer(bytes.data(), bytes.size())) refuse_postprocess("has damaged options");
  const flexbuffers::Map options = flexbuffers::GetRoot(bytes).AsMap();
  const auto real = [&](const char* key) {
    if (!options[key].IsNumeric() || !std::isfinite(options[key].AsFloat()))
      refuse_postprocess(fmt::format("lacks the option {}", key));
    return options[key].AsFloat();
  };
  const auto count = [&](const char* key, int32_t unstated = 0) {
    const int32_t value = options[key].IsNull() ? unstated : options[key].AsInt32();
    if (value < 1) refuse_postprocess(fmt::format("needs a {} of 1 or more", key));
    return value;
  };
  return {{"classes", count("num_classes")},
          {"scales", {real("y_scale"), real("x_scale"), real("h_scale"), real("w_scale")}},
          {"least_score", real("nms_score_threshold")},
          {"most_overlap", real("nms_iou_threshold")},
          {"most", count("max_detections")},
          {"within_classes", options["use_regular_nms"].AsBool()},
          {"most_of_a_class", count("detections_per_class", 100)},
          {"classes_of_a_box", count("max_classes_per_detection", 1)}};
}

}  // namespace

Shape outputs_before_postprocess(const format::File& file, const format::Subgraph& graph,
                                 FileTensors& tensors, Metadata& metadata) {
  Shape outputs = elements(graph.outputs());
  const auto result = std::ranges::find_if(outputs, [&](int64_t index) {
    const format::Operator* op = tensors.producer(index);
    return op && operator_type(file, *op) == "custom TFLite_Detection_PostProcess";
  });
  if (result == outputs.end()) return outputs;
  const format::Operator* op = tensors.producer(*result);
  const Shape inputs = elements(op->inputs());
  if (inputs.size() != 3) refuse_postprocess("does not read boxes, scores and anchors");

  std::vector<float> anchors;
  try {
    anchors = anchor_values(file, inputs[2], tensors);
  } catch (const UnsupportedUse& use) {
    refuse_postprocess("has anchors with " + use.what);
  }
  if (anchors.empty())
    return outputs;  // The model computes them, so the operator is reported as unsupported.

  nlohmann::ordered_json description = {
      {"outputs", {{"boxes", tensors.name(inputs[0])}, {"scores", tensors.name(inputs[1])}}}};
  description.update(postprocess_options(*op));
  // As a list, they would fill the manifest with tens of thousands of lines.
  description["anchors"] = fmt::to_string(fmt::join(anchors, " "));
  metadata[metadata_key::ssd_postprocess] =
      description.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);

  std::erase_if(outputs, [&](int64_t index) { return tensors.producer(index) == op; });
  outputs.insert(outputs.begin(), {inputs[0], inputs[1]});
  return outputs;
}

}  // namespace nngen::tflite_import
