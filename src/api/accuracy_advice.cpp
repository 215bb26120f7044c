#include "api/accuracy_advice.h"

#include <fmt/format.h>

#include "gen/accuracy_text.h"

namespace nngen {

std::string accuracy_advice(const BuildRecord& record, const AccuracyGoal& goal) {
  if (record.own_scales) return "Build from the float model, as this one's own widths and scales are kept";
  if (record.synthetic_calibration) return "Give `calibrate` real data";
  if (goal.four_bit_weights)
    return "See with `evaluate` whether the task suffers; if so, keep nodes at int8 with `config`";
  if (goal.search == WidthSearch::balanced)
    return "Try `precision=auto` `min_sqnr=25`, or widen single nodes with `config`";
  if (goal.search == WidthSearch::until_goal) {
    const bool is_reached = record.outputs[record.verdict.output].merit_db() >= goal.min_sqnr_db;
    return is_reached ? "Ask for more with `min_sqnr`" : "Try `precision=int16`, or more calibration frames";
  }
  if (goal.precision == Precision::int8) return "Try `precision=balanced`, or `precision=auto` `min_sqnr=25`";
  if (goal.precision == Precision::w8a16) return "Try `precision=int16`";
  return "Give more calibration frames, and more varied ones, or cut the model before that layer with "
         "`outputs`";
}

std::string accuracy_warning(const IntegerGraph& graph, const BuildRecord& record) {
  const auto& [grade, worst, noisiest, advice] = record.verdict;
  if (grade == AccuracyGrade::good) return "";
  const OutputFigure& figure = record.outputs[worst];
  const Layer* layer = noisiest ? &graph.layers[*noisiest] : nullptr;
  return fmt::format(
      "the output '{}' has {}{}; the largest source of its noise is {}. {}", graph.outputs[worst].name,
      figure.equal_share ? "only " + figure_text(figure) : "a poor SQNR of " + figure_text(figure),
      graph.outputs.size() > 1 ? fmt::format(", the worst of {} outputs", graph.outputs.size()) : "",
      layer ? fmt::format("the layer '{}' (nodes: {})", graph.values[layer->output].name,
                          fmt::join(layer->sources, ", "))
            : "the rounding of the input",
      advice);
}

std::string accuracy_shortfall(const Build& build, const Options& options) {
  const AccuracyGoal goal = accuracy_goal(options);
  const size_t worst = build.record.verdict.output;
  if (!goal.min_sqnr_db || build.record.outputs[worst].merit_db() >= *goal.min_sqnr_db) return "";
  const OutputFigure& figure = build.record.outputs[worst];
  return fmt::format("the output '{}' reaches {:.1f} dB{} and not the {} dB of `min_sqnr`; {}",
                     build.design.graph.outputs[worst].name, figure.merit_db(),
                     figure.equal_share ? " (" + figure_text(figure) + ")" : "", *goal.min_sqnr_db,
                     goal.search == WidthSearch::until_goal || goal.precision == Precision::int16
                         ? "this is the best design found, so use it or ask for less"
                         : "try `precision=auto`");
}

}  // namespace nngen
