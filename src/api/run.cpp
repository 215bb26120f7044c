#include <set>

#include "api/design_state.h"
#include "api/frame_files.h"
#include "api/model_runner.h"
#include "base/error.h"
#include "io/names.h"
#include "tools/host_python.h"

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
  void publish(const AnyGraph& graph, Results& results) const {
    if (!writer_) return;
    const std::vector<int64_t> values = writer_->keys();
    std::vector<std::string> names;
    names.reserve(values.size());
    for (const int64_t value : values) names.push_back(graph.values[value].name);
    names = distinct_file_stems(names);
    for (size_t i = 0; i < values.size(); ++i) writer_->publish(values[i], names[i] + ".npy");
    results.written.push_back(fmt::format("{} tensors to {}", names.size(), folder_.string()));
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

Results run_in_float(const CompiledDesign& design, const Graph& model, const ModelRunner& runner,
                     const Data& data, const RunOptions& options, const Diagnostics& diagnostics) {
  const auto [frames, pictures, skipped] =
      open_data(model_inputs(design.model(), design.images), data, diagnostics);
  OutputGatherer gatherer(options.output, design.model(), std::ssize(frames));
  TensorDump dump(options.dump, options.output, std::ssize(frames));
  const auto observe = [&](ValueId value, const FloatTensor& tensor) { dump.add(value, tensor); };
  for (size_t index = 0; index < frames.size(); ++index) {
    diagnostics.report("running the float model", static_cast<double>(index) / frames.size());
    gatherer.append(runner.in_float(model, frames[index], observe).model_outputs());
  }
  Results results;
  std::move(gatherer).publish(results, pictures);
  dump.publish(model, results);
  return results;
}

// Only an output's parts say what its codes mean, and so that is how it is dumped.
Results run_in_integers(const CompiledDesign& design, const ModelRunner& runner, const Data& data,
                        const RunOptions& options, const Diagnostics& diagnostics) {
  const IntegerGraph& graph = design.graph;
  const auto [frames, pictures, skipped] =
      open_data(model_inputs(design.model(), design.images), data, diagnostics);
  OutputGatherer gatherer(options.output, design.model(), std::ssize(frames));
  TensorDump dump(options.dump, options.output, std::ssize(frames));
  const auto observe = [&](ValueId value, const CodeTensor& codes) {
    if (options.dump && std::ranges::count(graph.outputs, value, &Port::value) == 0)
      dump.add(value, real_values(codes, graph.values[value].quantization));
  };
  InputSpans spans;
  for (size_t index = 0; index < frames.size(); ++index) {
    diagnostics.report("running the integer reference", static_cast<double>(index) / frames.size());
    ModelRunner::Run run = runner.in_integers(graph, frames[index], observe);
    spans.add(run.frame.inputs());
    const Frame& outputs = run.crossing;
    std::set<ValueId> dumped;  // Two outputs may be one tensor.
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (dumped.insert(graph.outputs[i].value).second) dump.add(graph.outputs[i].value, outputs[i]);
    }
    gatherer.append(std::move(run).model_outputs());
  }
  warn_of_unsuited_data(spans, graph, diagnostics);
  Results results;
  std::move(gatherer).publish(results, pictures);
  dump.publish(graph, results);
  return results;
}

}  // namespace

Results Design::run(const Data& data, const RunOptions& options, const Diagnostics& diagnostics) const {
  if (options.dump && options.output.empty()) refuse("a dump of the tensors needs an output folder");
  const DesignInUse in_use(*state_, diagnostics);
  if (!state_->fault.empty()) throw InputError(state_->fault);
  const CompiledDesign& design = state_->compiled;
  HostClient host = connect_host(options.host);
  host.check_functions(design.host);
  const ModelRunner runner(design.host, host);
  return options.in_float ? run_in_float(design, in_use.imported(), runner, data, options, diagnostics)
                          : run_in_integers(design, runner, data, options, diagnostics);
}

}  // namespace nngen
