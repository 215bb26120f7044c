#include "cli/frame_files.h"

#include <fmt/format.h>

#include "ops/shape_rules.h"

namespace nngen {

namespace fs = std::filesystem;

FolderLock lock_for_reading(const std::string& design_folder) {
  return {design_folder, FolderLock::Use::read, announce_wait_for_folder};
}

void announce_wait_for_folder() { show_progress("waiting for another command on this folder", 0); }

DataSet open_data(const std::vector<ModelInput>& inputs, const std::vector<std::string>& arguments,
                  int64_t most) {
  DataSet data = read_frames(inputs, arguments, most);
  for (const std::string& warning : data.warnings) print_warning(warning);
  return data;
}

void warn_of_unsuited_data(const InputSpans& spans, const IntegerGraph& graph) {
  for (const std::string& warning : spans.warnings(graph)) print_warning(warning);
}

fs::path result_folder(const std::string& design_folder, const std::string& given) {
  return given.empty() ? fs::path(design_folder) / "out" : fs::path(given);
}

void OutputFiles::append(Frame outputs) {
  for (int64_t i = 0; i < std::ssize(outputs); ++i)
    writer_.append(i, in_model_terms(std::move(outputs[i]), graph_.outputs[i]), graph_.outputs[i].type);
}

void OutputFiles::publish() const {
  const std::vector<std::string> names = output_file_names(graph_);
  for (int64_t i = 0; i < std::ssize(names); ++i) {
    const Shape shape = writer_.publish(i, names[i]);
    print_result(fmt::format("Wrote {} ({})\n", (folder_ / names[i]).string(), shape_text(shape)));
  }
}

}  // namespace nngen
