#include "design/decoder.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <charconv>

#include "base/error.h"
#include "base/metadata_keys.h"
#include "base/shapes.h"
#include "design/decoder_forms.h"
#include "io/embedded.h"
#include "io/names.h"

namespace nngen {
namespace {

using DecoderJson = nlohmann::ordered_json;

struct DecoderChoice {
  std::string name;
  DecoderFit fit;

  std::string spelling() const { return fit.needs.empty() ? name : name + ":" + fit.needs; }
};

std::string outputs_text(const Detector& model) {
  std::vector<std::string> shapes;
  for (const Port& port : model.graph.outputs) shapes.push_back(shape_text(model.graph.shape(port.value)));
  return boost::join(shapes, ", ");
}

// Whether the model's own word on its task allows this decoder.
bool suits_task(const DetectorFacts& facts, const std::string& name) {
  if (facts.task.empty()) return true;
  if (name == "nms") return facts.ends_in_nms;
  if (facts.ends_in_nms) return false;
  // Before exports said so, RT-DETR's rows for two classes had the shape of YOLOv10's.
  if (name == "yolov10") return facts.end_to_end.value_or(facts.names.size() != 2);
  if (facts.end_to_end.value_or(false)) return false;
  return name == (facts.task == "pose" ? "yolov8-pose" : facts.task == "segment" ? "yolov8-seg" : "yolov8");
}

std::vector<DecoderChoice> fitting_decoders(const Detector& model) {
  std::vector<DecoderChoice> choices;
  for (const DecoderForm& form : decoder_forms()) {
    if (const auto fit = form.fit(model, {})) choices.push_back({form.name, *fit});
  }
  return choices;
}

std::string alternatives(const std::vector<DecoderChoice>& choices, const std::string& option) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const DecoderChoice& choice : choices)
    words.push_back(fmt::format(fmt::runtime(option), choice.spelling()));
  return boost::join(words, " or ");
}

const DecoderForm& decoder_named(const std::string& name) {
  std::vector<std::string> names;
  for (const DecoderForm& form : decoder_forms()) {
    if (form.name == name || std::ranges::count(form.other_names, name) > 0) return form;
    names.push_back(form.name);
  }
  refuse("`decoder` takes {} or none, not '{}'{}", fmt::join(names, ", "), name, near_miss(name, names));
}

std::vector<float> decoder_numbers(const std::string& text) {
  std::vector<std::string> words;
  boost::split(words, text, boost::is_any_of(", "), boost::token_compress_on);
  std::vector<float> numbers;
  for (const std::string& word : words) {
    float& number = numbers.emplace_back();
    const char* end = word.data() + word.size();
    if (std::from_chars(word.data(), end, number).ptr != end || !(number > 0 && number < 1e6))
      refuse("behind its colon, `decoder` takes positive numbers with commas between, not '{}'", text);
  }
  return numbers;
}

DecoderChoice asked_decoder(const Detector& model, const std::string& asked) {
  const size_t colon = asked.find(':');
  const DecoderForm& form = decoder_named(boost::to_lower_copy(asked.substr(0, colon)));
  if (colon != asked.npos && !form.takes_numbers)
    refuse("the decoder {0} takes no numbers; give `decoder={0}`", form.name);
  const auto fit =
      form.fit(model, colon == asked.npos ? std::vector<float>{} : decoder_numbers(asked.substr(colon + 1)));
  if (!fit) {
    const std::string others = alternatives(fitting_decoders(model), "`decoder={}`");
    const size_t classes = model.facts.names.size();
    refuse("the decoder {} reads {}, but this model gives {}{}; {}", asked, form.reads, outputs_text(model),
           classes == 0 ? "" : fmt::format(" and names {} class(es)", classes),
           others.empty() ? "leave `decoder` out, or choose other tensors with `outputs`" : "try " + others);
  }
  DecoderChoice choice{form.name, *fit};
  if (!fit->needs.empty()) {
    refuse("the model does not hold {}; give `decoder={}`",
           fit->details.contains("heads") ? "its anchors, in input pixels and the finest grid's first"
                                          : "its number of keypoints, and the 2 or 3 values of each",
           choice.spelling());
  }
  return choice;
}

void add_class_names(DecoderJson& decoder, std::vector<std::string> names, const Diagnostics& diagnostics) {
  const size_t classes = decoder.value("classes", names.size());
  if (names.size() == classes + 1) names.erase(names.begin());  // A label file may start with the background.
  if (!names.empty() && names.size() != classes) {
    diagnostics.warn(fmt::format("the model's {} class names are passed over, since it scores {} classes",
                                 names.size(), classes));
    names.clear();
  }
  const bool are_own = !names.empty();
  if (!are_own) {
    const std::string coco(embedded_files().at("runtime/python/nngen_pynq/detection/coco.txt"));
    boost::split(names, boost::trim_copy(coco), boost::is_any_of("\n"));
    if (names.size() != classes) return;
  }
  decoder.update({{"classes", classes}, {"names", names}, {"names_from", are_own ? "model" : "coco"}});
}

// The decoder finds an output as an array, which may hold codes, or as the file that `run` writes.
DecoderJson output_ports(const Graph& graph) {
  std::vector<std::string> names;
  names.reserve(graph.outputs.size());
  for (const Port& port : graph.outputs) names.push_back(port.name);
  const std::vector<std::string> stems = distinct_file_stems(names);
  DecoderJson ports = DecoderJson::array();
  for (size_t i = 0; i < names.size(); ++i) {
    const Port& port = graph.outputs[i];
    ports.push_back({{"name", port.name}, {"file", stems[i] + ".npy"}});
    if (port.grid && port.holds_codes()) {
      ports.back()["model_quantization"] = {{"scale", port.grid->scale},
                                            {"zero_point", port.grid->zero_point + code_offset(port.type)}};
    }
  }
  return ports;
}

DecoderJson chosen_decoder(const Detector& model, const ImageFormat& image, const DecoderChoice& choice,
                           const char* chosen_by, const Diagnostics& diagnostics) {
  DecoderJson decoder = {
      {"kind", choice.name},
      {"chosen_by", chosen_by},
      {"input", {{"width", image.width}, {"height", image.height}, {"letterbox", image.letterbox}}},
      {"ports", output_ports(model.graph)}};
  decoder.update(choice.fit.details);
  add_class_names(decoder, model.facts.names, diagnostics);
  return decoder;
}

DecoderJson no_decoder(const std::string& problem) { return {{"kind", nullptr}, {"problem", problem}}; }

DecoderJson inferred_decoder(const Detector& model, const ImageFormat& image,
                             const Diagnostics& diagnostics) {
  const DetectorFacts& facts = model.facts;
  if (facts.task == "obb" || facts.is_rt_detr) {
    return no_decoder(fmt::format("no decoder reads {}; take the outputs as they are",
                                  facts.is_rt_detr ? "RT-DETR's boxes" : "oriented boxes"));
  }
  const bool has_task = facts.task == "detect" || facts.task == "pose" || facts.task == "segment";
  if (!facts.task.empty() && !has_task) return nullptr;

  std::vector<DecoderChoice> choices = fitting_decoders(model);
  for (const DecoderChoice& choice : choices) {
    const bool has_anchors = choice.name == "darknet" && choice.fit.needs.empty();
    const bool is_stated = has_task && suits_task(facts, choice.name) && choice.fit.needs.empty();
    if (has_anchors || choice.name == "ssd" || is_stated)
      return chosen_decoder(model, image, choice, "metadata", diagnostics);
  }
  std::erase_if(choices, [](const DecoderChoice& choice) { return !choice.fit.is_typical; });
  if (choices.empty() && !has_task) return nullptr;
  if (choices.empty()) {
    return no_decoder(fmt::format("no decoder reads outputs of {}; build the whole model, as it was exported",
                                  outputs_text(model)));
  }
  if (choices.size() == 1 && choices[0].fit.needs.empty() && !has_task)
    return chosen_decoder(model, image, choices[0], "shapes", diagnostics);
  DecoderJson decoder =
      no_decoder(fmt::format("outputs of {} can be read in more than one way; build with {}",
                             outputs_text(model), alternatives(choices, "--decoder {}")));
  for (const DecoderChoice& choice : choices) decoder["choices"].push_back(choice.spelling());
  return decoder;
}

DecoderJson decoder_json(const Graph& graph, const ImageFormats& images, const Metadata& metadata,
                         const std::string& asked, const Diagnostics& diagnostics) {
  if (asked == "none") return no_decoder("the design was built with --decoder none; build it without");
  const std::optional<ImageFormat> image = images.size() == 1 ? images[0] : std::nullopt;
  if (!image) {
    if (asked.empty()) return nullptr;
    refuse("`decoder` is for a model with one input, which takes a picture; leave it out");
  }
  const Detector model{graph, image->width, image->height, read_detector_facts(metadata, diagnostics)};
  if (asked.empty()) return inferred_decoder(model, *image, diagnostics);
  return chosen_decoder(model, *image, asked_decoder(model, asked), "option", diagnostics);
}

}  // namespace

std::string choose_decoder(const Graph& model, const ImageFormats& images, const Metadata& metadata,
                           const std::string& asked, const Diagnostics& diagnostics) {
  DecoderJson decoder;
  try {
    decoder = decoder_json(model, images, metadata, asked, diagnostics);
  } catch (const DecoderJson::exception&) {
    refuse("the model's metadata is damaged; export it again, or give `decoder=none`");
  }
  if (metadata.contains(metadata_key::ssd_postprocess)) {
    const bool is_decoded = decoder.is_object() && decoder["kind"] == "ssd";
    diagnostics.warn(fmt::format("the design ends before the model's TFLite_Detection_PostProcess{}",
                                 is_decoded ? ", which the decoder ssd does in the driver" : ""));
  }
  return decoder.is_null() ? "" : decoder.dump(-1, ' ', false, DecoderJson::error_handler_t::replace);
}

std::string decoder_summary(const std::string& decoder) {
  if (decoder.empty()) return "";
  const auto json = DecoderJson::parse(decoder);
  if (json.contains("problem")) return fmt::format("\nDecoder: none, as {}\n", json.value("problem", ""));
  const std::string source = json.value("chosen_by", ""), names = json.value("names_from", "");
  std::string text = fmt::format("\nDecoder: {}, {}", json.value("kind", ""),
                                 source == "option"   ? "as asked"
                                 : source == "shapes" ? "by the outputs' shapes"
                                                      : "by the model's metadata");
  if (json.contains("classes")) {
    const int64_t classes = json.value("classes", 0);
    text += fmt::format("; {} class{}{}", classes, classes == 1 ? "" : "es",
                        names == "coco" ? ", taken to be COCO's"
                        : names.empty() ? " without names"
                                        : "");
  }
  if (json.contains("keypoints")) text += fmt::format("; {} keypoints", json["keypoints"][0].dump());
  return text + "\n";
}

}  // namespace nngen
