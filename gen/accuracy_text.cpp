#include "gen/accuracy_text.h"

#include <fmt/format.h>

#include <cmath>

#include "base/shapes.h"
#include "gen/text_table.h"

namespace nngen {
namespace {

// Rounded down near the top, so that 100.0% means all.
std::string percent_text(double share) {
  return fmt::format("{:.1f}%", share < 1 ? std::min(100 * share, 99.9) : 100);
}

std::string figure_table(const Graph& graph, const std::vector<OutputFigure>& figures) {
  TextRows rows;
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    const OutputFigure& figure = figures.at(i);
    const bool shows_part = figure.worst_part && figure.sqnr_db < HUGE_VAL;
    rows.push_back({graph.outputs[i].name, shape_text(graph.values[graph.outputs[i].value].shape),
                    figure_text(figure),
                    shows_part ? fmt::format("in its worst part, '{}'", *figure.worst_part) : ""});
  }
  return text_table("llrl", rows);
}

std::string kept_weights_text(const KeptWeights& kept) {
  if (kept.weights == 0) return "";
  return fmt::format(
      "{} of the model's {} quantized weights had to change; {} of their {} convolutions have weights "
      "beyond a signed byte.\n",
      kept.changed == 0 ? "None" : with_commas(kept.changed), with_commas(kept.weights), kept.widened,
      kept.convolutions);
}

std::string widening_text(const CompiledDesign& design, const Widening& widening) {
  const int64_t cycles = design.program.estimated_cycles;
  return fmt::format(
      "Of {} convolutions, {} gave {} 16-bit weights and {} a 16-bit input.\nThat costs an estimated {} "
      "cycles ({:+.1f}%) over the {} without it.\n",
      widening.convolutions, widening.precision, widening.wide_weights, widening.wide_inputs,
      with_commas(cycles - widening.unwidened_cycles),
      100.0 * (cycles - widening.unwidened_cycles) / widening.unwidened_cycles,
      with_commas(widening.unwidened_cycles));
}

std::string class_table(const Graph& graph, const std::vector<ClassFigures>& classes) {
  TextRows rows;
  for (size_t i = 0; i < classes.size(); ++i) {
    const auto add = [&](const char* title, const std::optional<double>& share,
                         const std::optional<double>& in_float) {
      if (!share) return;
      rows.push_back({graph.outputs[i].name, title, percent_text(*share),
                      in_float ? "float model: " + percent_text(*in_float) : ""});
    };
    add("top class as the float model's", classes[i].top1_agreement, {});
    add("places with the float model's class", classes[i].agreement, {});
    add("top-1", classes[i].top1, classes[i].float_top1);
    add("top-5", classes[i].top5, classes[i].float_top5);
  }
  return rows.empty() ? "" : "\nClasses\n" + text_table("llrl", rows);
}

std::string worst_frame_table(const Graph& graph, const std::vector<DifferingFrame>& frames) {
  TextRows rows;
  for (const auto& [frame, files, output, figure] : frames) {
    const std::vector<std::string> names(files.begin(), files.end());
    rows.push_back({fmt::format("frame {}", frame), graph.outputs[output].name, figure_text(figure),
                    fmt::to_string(fmt::join(names, ", "))});
  }
  return rows.empty() ? "" : "\nFrames that differ most, counted from 0\n" + text_table("llrl", rows);
}

}  // namespace

std::string figure_text(const OutputFigure& figure) {
  if (figure.equal_share) return percent_text(*figure.equal_share) + " equal values";
  return figure.sqnr_db == HUGE_VAL ? "exact" : fmt::format("{:.1f} dB", figure.sqnr_db);
}

std::string ruin_notice(const std::string& design, const Graph& ports, AccuracyGrade grade,
                        const std::vector<OutputFigure>& outputs) {
  if (grade != AccuracyGrade::ruined) return "";
  const size_t worst = worst_output(outputs);
  return fmt::format("The accuracy of {} is ruined: its output '{}' has {}\n\n", design,
                     ports.outputs[worst].name, figure_text(outputs[worst]));
}

std::string accuracy_summary(const CompiledDesign& design, const BuildRecord& record) {
  if (!record.has_scales())
    return "Accuracy is not measured: that needs `calibrate`\n" + kept_weights_text(record.kept_weights);
  return fmt::format("SQNR {}against the {}, on {} of {} {}{}frames{}\n{}",
                     design.host.empty() ? "" : "of what leaves the accelerator, ",
                     record.own_scales ? "quantized model, whose scales are kept" : "float model",
                     record.sqnr_frames, record.calibration_frames,
                     record.synthetic_calibration ? "synthetic " : "",
                     record.own_scales ? "" : "calibration ",
                     record.held_out && !record.own_scales ? ", which were held out" : "",
                     figure_table(model_ports({}, design.graph), record.outputs)) +
         kept_weights_text(record.kept_weights) +
         (record.widening ? widening_text(design, *record.widening) : "");
}

std::string evaluation_summary(const CompiledDesign& design, const EvaluatedFrames& evaluated) {
  return ruin_notice(design.hardware.name, evaluated.ports, evaluated.grade, evaluated.outputs) +
         fmt::format("SQNR against the float model, on {} frame{}{}\n", with_commas(evaluated.frames),
                     evaluated.frames == 1 ? "" : "s",
                     evaluated.grade == AccuracyGrade::poor ? ": poor" : "") +
         figure_table(evaluated.ports, evaluated.outputs) + class_table(evaluated.ports, evaluated.classes) +
         worst_frame_table(evaluated.ports, evaluated.worst_frames);
}

}  // namespace nngen
