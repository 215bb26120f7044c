#include "cli/frame_files.h"

#include <fmt/format.h>

#include "design/frames.h"
#include "io/npy.h"
#include "ops/shape_rules.h"
#include "reference/integer_reference.h"

namespace nngen {

namespace fs = std::filesystem;

std::vector<CodeFrame> read_input_codes(const Design& design, const std::vector<std::string>& arguments) {
  constexpr uint32_t seed = 0;  // Synthetic calibration starts at 1.
  const std::vector<ModelInput> inputs = model_inputs(design.graph, design.images);
  if (arguments.empty()) return {quantize_inputs(design.graph, synthetic_frame(inputs, seed))};
  const std::vector<Frame> frames = read_frames(inputs, arguments);
  for (const std::string& warning : range_warnings(design.graph, frames)) print_warning(warning);
  return map_frames(nullptr, frames,
                    [&](const Frame& frame) { return quantize_inputs(design.graph, frame); });
}

fs::path result_folder(const std::string& design_folder, const std::string& given) {
  return given.empty() ? fs::path(design_folder) / "out" : fs::path(given);
}

void write_outputs(const fs::path& folder, const IntegerGraph& graph, const std::vector<Frame>& outputs) {
  const std::vector<std::string> names = output_file_names(graph);
  for (size_t i = 0; i < names.size(); ++i) {
    const FloatTensor tensor = in_model_terms(concatenate_frames(outputs, i), graph.outputs[i]);
    write_npy(folder / names[i], tensor, graph.outputs[i].type);
    print_result(fmt::format("Wrote {} ({})\n", (folder / names[i]).string(), shape_text(tensor.shape)));
  }
}

void write_outputs(const fs::path& folder, const IntegerGraph& graph, const std::vector<CodeFrame>& outputs) {
  write_outputs(folder, graph, map_frames(nullptr, outputs, [&](const CodeFrame& frame) {
                  return dequantize_outputs(graph, frame);
                }));
}

}  // namespace nngen
