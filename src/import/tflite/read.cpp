#include "import/tflite/read.h"

#include "import/tflite/attachments.h"
#include "import/tflite/operation.h"
#include "import/tflite/postprocess.h"

namespace nngen::tflite_import {
namespace {

constexpr uint32_t format_version = 3;

const format::File& verified_file(const std::string& bytes) {
  // The tables of a file of more than 2 GB come first, and its weights after them.
  flatbuffers::Verifier verifier(reinterpret_cast<const uint8_t*>(bytes.data()),
                                 std::min<size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1));
  if (!format::VerifyFileBuffer(verifier))
    refuse("this is not a TFLite model, or it is cut short; convert the model again");
  const format::File& file = *format::GetFile(bytes.data());
  if (file.version() != format_version)
    refuse("its format has version {}, not {}; convert the model again", file.version(), format_version);
  return file;
}

// A node of a type that no converter has, which is reported together with any others.
void add_unsupported(const std::string& type, const format::Operator& op, const FileTensors& tensors,
                     ModelWriter& writer) {
  onnx_import::ModelNode node{.type = type};
  for (const int64_t index : elements(op.inputs())) {
    if (tensors.is_computed(index)) node.inputs.push_back(tensors.name(index));
  }
  for (const int64_t index : elements(op.outputs())) node.outputs.push_back(tensors.name(index));
  node.name = node.outputs.front();
  writer.model.nodes.push_back(std::move(node));
}

void translate(const format::File& file, const format::Operator& op, FileTensors& tensors,
               ModelWriter& writer) {
  const std::string type = operator_type(file, op);
  const Shape outputs = elements(op.outputs());
  if (outputs.empty()) return;  // It can only set variables, and their readers are refused.
  const auto translator = all_translators().find(type);
  if (translator == all_translators().end()) return add_unsupported(type, op, tensors, writer);
  const std::string& name = tensors.name(outputs.front());
  writer.begin_operator(name);
  try {
    Operation operation(file, op, tensors, writer);
    operation.define_results(translator->second(operation));
  } catch (const UnsupportedUse& use) {
    add_unsupported(type + " with " + use.what, op, tensors, writer);
  } catch (const InputError& error) {
    refuse("node '{}' ({}): {}", name, type, error.what());
  }
}

}  // namespace

onnx_import::ParsedModel read_model(const std::string& bytes, ImportBudget budget) {
  const format::File& file = verified_file(bytes);
  const format::Subgraph& graph = entry(file.subgraphs(), 0, "subgraph");
  ModelWriter writer;
  budget.allow_for_file(std::ssize(bytes));
  writer.model.budget = budget;
  FileTensors tensors(bytes, file, graph, writer);
  for (const int64_t index : elements(graph.inputs())) writer.model.inputs.push_back(tensors.port(index));
  writer.model.metadata = attached_files(bytes);
  for (const int64_t index : outputs_before_postprocess(file, graph, tensors, writer.model.metadata)) {
    tensors.constant(index);
    if (std::ranges::count(writer.model.outputs, tensors.name(index), &onnx_import::ModelPort::name) == 0)
      writer.model.outputs.push_back(tensors.port(index));
  }
  if (graph.operators()) {
    for (const format::Operator* op : *graph.operators()) translate(file, *op, tensors, writer);
  }
  return std::move(writer.model);
}

}  // namespace nngen::tflite_import
