#include <fmt/format.h>

#include "api/design_state.h"
#include "api/frame_files.h"
#include "api/model_runner.h"
#include "base/error.h"
#include "design/class_tally.h"
#include "design/labels.h"
#include "gen/accuracy_json.h"
#include "gen/accuracy_text.h"
#include "tools/host_python.h"

namespace nngen {
namespace {

constexpr size_t named_frames = 5;

// The batch, unless the first axis is no batch, as some output then shows.
int64_t rows_in_frame(const Graph& model) {
  const auto leading = [&](const Port& port) {
    return model.shape(port.value).empty() ? 1 : model.shape(port.value)[0];
  };
  const int64_t batch = leading(model.inputs.at(0));
  const bool is_batch =
      model.shape(model.inputs[0].value).size() > 1 &&
      std::ranges::all_of(model.outputs, [&](const Port& port) { return leading(port) == batch; });
  return is_batch ? batch : 1;
}

// Otherwise the two runs may give different shapes, and what leaves the accelerator is compared instead.
bool compares_model_outputs(const HostPlan& host) {
  return std::ranges::all_of(host.outputs, &HostTensor::has_fixed_shape);
}

std::vector<OutputParts> parts_of_outputs(const Graph& ports, const Graph& accelerator) {
  const std::vector<OutputParts> own = find_output_parts(accelerator);
  std::vector<OutputParts> parts;
  for (const Port& port : ports.outputs) {
    const auto shared = std::ranges::find(accelerator.outputs, port.name, &Port::name);
    parts.push_back(shared != accelerator.outputs.end()
                        ? own[shared - accelerator.outputs.begin()]
                        : OutputParts{.is_discrete = is_integer_type(port.type)});
  }
  return parts;
}

class Evaluator {
 public:
  Evaluator(const CompiledDesign& design, Graph imported, const ModelRunner& runner)
      : graph_(design.graph),
        imported_(std::move(imported)),
        runner_(runner),
        finishes_(compares_model_outputs(design.host)),
        model_(finishes_ ? design.model() : model_ports({}, graph_)),
        parts_(parts_of_outputs(model_, imported_)),
        totals_(parts_.begin(), parts_.end()),
        rows_(rows_in_frame(model_)),
        is_labelled_(parts_.size()) {
    const bool channels_last = std::ranges::any_of(
        design.images, [](const auto& format) { return format && format->channels_last; });
    for (size_t i = 0; i < parts_.size(); ++i) {
      const Port& port = model_.outputs[i];
      classes_.emplace_back(port, model_.shape(port.value), parts_[i].is_discrete, rows_, channels_last);
    }
  }
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  void take_labels(const std::optional<Feed>& given, const DataSet& data, const Diagnostics& diagnostics) {
    const bool classifies = std::ranges::any_of(classes_, &ClassTally::is_classifier);
    if (given && !classifies)
      refuse("`labels` needs an output with one score for each class, and this model has none; leave it out");
    if (!classifies) return;
    const int64_t rows = rows_ * std::ssize(data.frames);
    labels_ = given ? read_labels(*given, rows) : subfolder_labels(data);
    if (std::ssize(labels_.classes) != rows) return;
    const int64_t needed = std::max(labels_.subfolders, std::ranges::max(labels_.classes) + 1);
    int64_t most = 0;
    for (size_t i = 0; i < classes_.size(); ++i) {
      if (!classes_[i].is_classifier()) continue;
      most = std::max(most, classes_[i].class_count().value_or(needed));
      is_labelled_[i] = classes_[i].class_count().value_or(needed) >= needed;
    }
    if (given && most < needed)
      refuse("`labels` holds the class {}, and the model has {} classes, counted from 0", needed - 1, most);
    if (given || most == needed) return;
    diagnostics.warn(
        fmt::format("the pictures lie in {} subfolders, and the model has {} classes; {}. If that is wrong, "
                    "give `labels`",
                    needed, most,
                    most < needed ? "the subfolders are not taken for classes"
                                  : "the subfolders are taken for its first ones"));
  }

  void add(const Frame& frame, const DataSet& data) {
    const int64_t index = result_.frames++;
    ModelRunner::Run quantized = runner_.in_integers(graph_, frame);
    spans_.add(quantized.frame.inputs());
    const Frame expected = compared(runner_.in_float(imported_, frame)),
                actual = compared(std::move(quantized));
    std::vector<OutputFigure> figures;
    for (size_t i = 0; i < parts_.size(); ++i) {
      if (!std::ranges::all_of(expected[i].data, [](float value) { return std::isfinite(value); })) {
        refuse("the float model's output '{}' is NaN or infinite on frame {}; leave that frame out",
               model_.outputs[i].name, index);
      }
      OutputTally tally(parts_[i]);
      tally.add(expected[i], actual[i]);
      totals_[i].add(tally);
      figures.push_back(tally.figure());
      classes_[i].add(
          expected[i], actual[i],
          is_labelled_[i] ? std::span(labels_.classes).subspan(index * rows_, rows_) : std::span<int64_t>());
    }
    const size_t worst = worst_output(figures);
    if (figures[worst].merit_db() == HUGE_VAL) return;
    std::vector<DifferingFrame>& named = result_.worst_frames;
    named.push_back({index, data.pictures_of(index), worst, figures[worst]});
    std::ranges::stable_sort(named, {}, [](const DifferingFrame& each) { return each.figure.merit_db(); });
    named.resize(std::min(named.size(), named_frames));
  }

  EvaluatedFrames finish(const Diagnostics& diagnostics) && {
    warn_of_unsuited_data(spans_, graph_, diagnostics);
    if (!finishes_)
      diagnostics.warn(
          "an output's shape depends on the data, so the figures are of what leaves the accelerator");
    result_.ports = model_;
    std::ranges::transform(totals_, std::back_inserter(result_.outputs), &OutputTally::figure);
    std::ranges::transform(classes_, std::back_inserter(result_.classes), &ClassTally::figures);
    const bool has_own_scales =
        std::ranges::any_of(find_grids(imported_), [](const auto& grid) { return grid.has_value(); });
    result_.grade = grade_of(result_.outputs[worst_output(result_.outputs)], has_own_scales);
    return std::move(result_);
  }

 private:
  Frame compared(ModelRunner::Run run) const {
    return finishes_ ? std::move(run).model_outputs() : std::move(run.crossing);
  }

  const IntegerGraph& graph_;
  Graph imported_;
  const ModelRunner& runner_;
  bool finishes_;
  Graph model_;  // Ports alone.
  std::vector<OutputParts> parts_;
  std::vector<OutputTally> totals_;
  std::vector<ClassTally> classes_;
  int64_t rows_;
  Labels labels_;
  std::vector<bool> is_labelled_;
  InputSpans spans_;
  EvaluatedFrames result_;
};

}  // namespace

Evaluation Design::evaluate(const Data& data, const std::optional<Feed>& labels,
                            const Diagnostics& diagnostics, const HostAccess& host) const {
  const DesignInUse in_use(*state_, diagnostics);
  if (!state_->fault.empty()) throw InputError(state_->fault);
  const CompiledDesign& design = state_->compiled;
  const DataSet opened = open_data(model_inputs(design.model(), design.images), data, diagnostics);
  HostClient client = connect_host(host);
  client.check_functions(design.host);
  const ModelRunner runner(design.host, client);
  Evaluator evaluator(design, in_use.imported(), runner);
  evaluator.take_labels(labels, opened, diagnostics);
  for (size_t index = 0; index < opened.frames.size(); ++index) {
    diagnostics.report("evaluating", static_cast<double>(index) / opened.frames.size());
    evaluator.add(opened.frames[index], opened);
  }
  const EvaluatedFrames evaluated = std::move(evaluator).finish(diagnostics);
  Evaluation result{json_text(evaluation_entry(evaluated)), evaluation_summary(design, evaluated)};
  in_use.add_to_report("evaluation", result.json);
  return result;
}

}  // namespace nngen
