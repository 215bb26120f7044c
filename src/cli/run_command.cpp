#include "base/error.h"
#include "cli/commands.h"
#include "cli/frame_files.h"
#include "design/folder.h"
#include "design/frames.h"
#include "io/names.h"
#include "io/npy.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

// Gathers every computed tensor of every frame.
class TensorDump {
 public:
  void add(ValueId value, FloatTensor tensor) { tensors_[value].push_back({std::move(tensor)}); }

  template <typename AnyGraph>
  void write(const std::filesystem::path& folder, const AnyGraph& graph) const {
    if (tensors_.empty()) return;
    std::vector<std::string> names;
    names.reserve(tensors_.size());
    for (const auto& entry : tensors_) names.push_back(graph.values[entry.first].name);
    names = distinct_file_stems(names);
    auto name = names.begin();
    for (const auto& entry : tensors_)
      write_npy(folder / (*name++ + ".npy"), concatenate_frames(entry.second, 0));
    print_result(fmt::format("Wrote {} tensors to {}\n", names.size(), folder.string()));
  }

 private:
  std::map<ValueId, std::vector<Frame>> tensors_;
};

FloatTensor real_values(const CodeTensor& codes, const Quantization& quantization) {
  FloatTensor reals{codes.shape, std::vector<float>(codes.data.size())};
  std::ranges::transform(codes.data, reals.data.begin(),
                         [&](int code) { return quantization.scale * (code - quantization.zero_point); });
  return reals;
}

void run_in_float(const Design& design, const RunArguments& arguments, const std::filesystem::path& folder) {
  const Graph model = load_float_graph(arguments.folder, design);
  TensorDump dump;
  const auto observe = [&](ValueId value, const FloatTensor& tensor) {
    if (arguments.dump) dump.add(value, tensor);
  };
  const std::vector<Frame> inputs = read_frames(model_inputs(model, design.images), arguments.inputs);
  write_outputs(folder, design.graph, map_frames("running the float model", inputs, [&](const Frame& frame) {
                  return run_float(model, frame, observe);
                }));
  dump.write(folder / "tensors", model);
}

// Only an output's parts say what its codes mean, and so that is how it is dumped.
void run_in_integers(const Design& design, const RunArguments& arguments,
                     const std::filesystem::path& folder) {
  const IntegerGraph& graph = design.graph;
  TensorDump dump;
  const auto observe = [&](ValueId value, const CodeTensor& codes) {
    if (arguments.dump && std::ranges::count(graph.outputs, value, &Port::value) == 0)
      dump.add(value, real_values(codes, graph.values[value].quantization));
  };
  const auto run = [&](const CodeFrame& frame) {
    Frame outputs = dequantize_outputs(graph, run_integer(graph, frame, observe));
    for (size_t i = 0; arguments.dump && i < outputs.size(); ++i)
      dump.add(graph.outputs[i].value, outputs[i]);
    return outputs;
  };
  write_outputs(folder, graph,
                map_frames("running the integer reference", read_input_codes(design, arguments.inputs), run));
  dump.write(folder / "tensors", graph);
}

}  // namespace

void run_command(const RunArguments& arguments) {
  (arguments.in_float ? run_in_float : run_in_integers)(
      load_design(arguments.folder), arguments, result_folder(arguments.folder, arguments.output_folder));
}

}  // namespace nngen
