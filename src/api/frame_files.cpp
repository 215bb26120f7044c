#include "api/frame_files.h"

#include <fmt/format.h>

#include "base/shapes.h"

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

OutputGatherer::OutputGatherer(const std::filesystem::path& folder, const IntegerGraph& graph, int64_t frames)
    : folder_(folder), graph_(graph), frames_(frames) {
  if (!folder.empty()) writer_.emplace(folder, frames);
}

void OutputGatherer::append(Frame outputs) {
  for (int64_t i = 0; i < std::ssize(outputs); ++i) {
    const IntegerPort& port = graph_.outputs[i];
    const FloatTensor own = in_model_terms(std::move(outputs[i]), port);
    if (writer_) {
      writer_->append(i, own, port.type);
      continue;
    }
    Array& array =
        arrays_.try_emplace(port.name, Array{concatenated_shape(own.shape, frames_), {}, port.type})
            .first->second;
    for (const float value : own.data)
      array.values.push_back(is_integer_type(port.type) ? std::nearbyint(value) : value);
  }
}

void OutputGatherer::publish(Results& results) && {
  results.outputs = std::move(arrays_);
  if (!writer_) return;
  const std::vector<std::string> names = output_file_names(graph_);
  for (int64_t i = 0; i < std::ssize(names); ++i) {
    const Shape shape = writer_->publish(i, names[i]);
    results.written.push_back(fmt::format("{} ({})", (folder_ / names[i]).string(), shape_text(shape)));
  }
}

}  // namespace nngen
