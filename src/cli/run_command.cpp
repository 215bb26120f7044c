#include <set>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/frame_files.h"
#include "design/folder.h"
#include "io/names.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {
namespace {

// Writes every computed tensor of every frame, if that was asked for.
class TensorDump {
 public:
  TensorDump(bool is_wanted, const std::filesystem::path& results, int64_t frames)
      : folder_(results / "tensors") {
    if (is_wanted) writer_.emplace(folder_, frames);
  }

  void add(ValueId value, const FloatTensor& tensor) {
    if (writer_) writer_->append(value, tensor);
  }

  template <typename AnyGraph>
  void publish(const AnyGraph& graph) const {
    if (!writer_) return;
    const std::vector<int64_t> values = writer_->keys();
    std::vector<std::string> names;
    names.reserve(values.size());
    for (const int64_t value : values) names.push_back(graph.values[value].name);
    names = distinct_file_stems(names);
    for (size_t i = 0; i < values.size(); ++i) writer_->publish(values[i], names[i] + ".npy");
    print_result(fmt::format("Wrote {} tensors to {}\n", names.size(), folder_.string()));
  }

 private:
  std::filesystem::path folder_;
  std::optional<FrameWriter> writer_;
};

FloatTensor real_values(const CodeTensor& codes, const Quantization& quantization) {
  FloatTensor reals{codes.shape, std::vector<float>(codes.data.size())};
  std::ranges::transform(codes.data, reals.data.begin(),
                         [&](int code) { return quantization.scale * (code - quantization.zero_point); });
  return reals;
}

void run_in_float(const Design& design, const RunArguments& arguments, const std::filesystem::path& folder) {
  const Graph model = load_float_graph(arguments.folder, design);
  const FrameSource frames = open_data(model_inputs(model, design.images), arguments.inputs).frames;
  OutputFiles files(folder, design.graph, std::ssize(frames));
  TensorDump dump(arguments.dump, folder, std::ssize(frames));
  const auto observe = [&](ValueId value, const FloatTensor& tensor) { dump.add(value, tensor); };
  for (size_t index = 0; index < frames.size(); ++index) {
    show_progress("running the float model", static_cast<double>(index) / frames.size());
    files.append(run_float(model, frames[index], observe));
  }
  files.publish();
  dump.publish(model);
}

// Only an output's parts say what its codes mean, and so that is how it is dumped.
void run_in_integers(const Design& design, const RunArguments& arguments,
                     const std::filesystem::path& folder) {
  const IntegerGraph& graph = design.graph;
  const FrameSource frames = open_data(model_inputs(graph, design.images), arguments.inputs).frames;
  OutputFiles files(folder, graph, std::ssize(frames));
  TensorDump dump(arguments.dump, folder, std::ssize(frames));
  const auto observe = [&](ValueId value, const CodeTensor& codes) {
    if (arguments.dump && std::ranges::count(graph.outputs, value, &Port::value) == 0)
      dump.add(value, real_values(codes, graph.values[value].quantization));
  };
  InputSpans spans;
  for (size_t index = 0; index < frames.size(); ++index) {
    show_progress("running the integer reference", static_cast<double>(index) / frames.size());
    const Frame frame = frames[index];
    spans.add(frame);
    Frame outputs = dequantize_outputs(graph, run_integer(graph, quantize_inputs(graph, frame), observe));
    std::set<ValueId> dumped;  // Two outputs may be one tensor.
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (dumped.insert(graph.outputs[i].value).second) dump.add(graph.outputs[i].value, outputs[i]);
    }
    files.append(std::move(outputs));
  }
  warn_of_unsuited_data(spans, graph);
  files.publish();
  dump.publish(graph);
}

}  // namespace

void run_command(const RunArguments& arguments) {
  const FolderLock lock = lock_for_reading(arguments.folder);
  (arguments.in_float ? run_in_float : run_in_integers)(
      load_design(arguments.folder), arguments, result_folder(arguments.folder, arguments.output_folder));
}

}  // namespace nngen
