#include "api/frame_files.h"

#include <fmt/format.h>

#include "base/shapes.h"
#include "gen/json_text.h"

namespace nngen {

DataSet open_data(const std::vector<ModelInput>& inputs, const Data& data, const Diagnostics& diagnostics,
                  int64_t most) {
  DataSet opened = read_frames(inputs, data, most);
  for (const std::string& warning : opened.warnings) diagnostics.warn(warning);
  return opened;
}

void warn_of_unsuited_data(const InputSpans& spans, const IntegerGraph& graph,
                           const Diagnostics& diagnostics) {
  for (const std::string& warning : spans.warnings(graph)) diagnostics.warn(warning);
}

OutputGatherer::OutputGatherer(const std::filesystem::path& folder, Graph model, int64_t frames)
    : folder_(folder), model_(std::move(model)), frames_(frames) {
  if (!folder.empty()) writer_.emplace(folder, frames);
}

void OutputGatherer::append(Frame outputs) {
  for (int64_t i = 0; i < std::ssize(outputs); ++i) {
    const Port& port = model_.outputs[i];
    const FloatTensor own = in_model_terms(std::move(outputs[i]), port);
    const bool varies = std::ranges::count(model_.shape(port.value), size_by_data) > 0;
    if (varies) shapes_[port.name].push_back(own.shape);
    if (writer_) {
      varies ? writer_->append_varying(i, own, port.type) : writer_->append(i, own, port.type);
      continue;
    }
    Array& array =
        arrays_.try_emplace(port.name, Array{concatenated_shape(own.shape, frames_), {}, port.type})
            .first->second;
    for (const float value : own.data)
      array.values.push_back(is_integer_type(port.type) ? std::nearbyint(value) : value);
  }
}

void OutputGatherer::publish(Results& results, const std::vector<PictureFiles>& pictures) && {
  for (auto& [name, array] : arrays_) {
    if (shapes_.contains(name)) array.shape = joined_shape(shapes_[name]);
  }
  results.outputs = std::move(arrays_);
  results.shapes = shapes_;
  OrderedJson rows = OrderedJson::object();
  for (size_t i = 0; i < pictures.size(); ++i) {
    const auto& files = pictures[i].files;
    if (files.empty()) continue;
    results.pictures[model_.inputs[i].name] = files;
    rows[model_.inputs[i].name] = std::vector<std::string>(files.begin(), files.end());
  }
  if (!writer_) return;
  const std::filesystem::path rows_file = folder_ / "rows.json";
  std::filesystem::remove(rows_file);  // That of an earlier run would tell of other rows.
  const std::vector<std::string> names = output_file_names(model_);
  for (int64_t i = 0; i < std::ssize(names); ++i) {
    const Shape shape = writer_->publish(i, names[i]);
    results.written.push_back(fmt::format("{} ({})", (folder_ / names[i]).string(), shape_text(shape)));
  }
  if (rows.empty() && shapes_.empty()) return;
  OrderedJson file{{"format", design_format}, {"inputs", rows}};
  if (!shapes_.empty()) file["shapes"] = shapes_;
  write_file(rows_file, json_text(file));
  results.written.push_back(fmt::format("{} (the {})", rows_file.string(),
                                        shapes_.empty() ? "picture of each row" : "rows of each frame"));
}

}  // namespace nngen
