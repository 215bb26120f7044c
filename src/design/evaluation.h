#pragma once

#include <filesystem>

#include "quantize/measuring/output_figure.h"

// What `evaluate` finds, and the reports show.
namespace nngen {

// Shares of the rows, or of a map's places.
struct ClassFigures {
  std::optional<double> top1_agreement, top1, top5, float_top1, float_top5;
  std::optional<double> agreement;
};

struct DifferingFrame {
  int64_t frame = 0;
  std::vector<std::filesystem::path> files;
  size_t output = 0;  // Its worst.
  OutputFigure figure;
};

struct EvaluatedFrames {
  Graph ports;  // With the outputs that were compared.
  int64_t frames = 0;
  std::vector<OutputFigure> outputs;
  std::vector<ClassFigures> classes;  // For each output.
  AccuracyGrade grade = AccuracyGrade::good;
  std::vector<DifferingFrame> worst_frames;  // The worst first.
};

}  // namespace nngen
