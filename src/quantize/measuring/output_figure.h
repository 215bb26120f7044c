#pragma once

#include <array>
#include <optional>

#include "quantize/measuring/output_parts.h"

namespace nngen {

struct Energies {
  double signal = 0, noise = 0;

  void add(double expected, double actual) {
    signal += expected * expected;
    noise += (expected - actual) * (expected - actual);
  }
  void add(const Energies& other) {
    signal += other.signal;
    noise += other.noise;
  }
  void add(const FloatTensor& expected, const FloatTensor& actual);
  double ratio_db() const;  // Infinity without noise.
};

// Signal to quantization noise ratio. Equal tensors give infinity.
double sqnr_db(const FloatTensor& expected, const FloatTensor& actual);

// How close an output is to the float model's.
struct OutputFigure {
  double sqnr_db = 0;  // Of its worst part.
  double whole_sqnr_db = 0;
  std::optional<std::string> worst_part;
  std::optional<double> equal_share;  // Of indices and masks.

  // What goals and verdicts go by. Decisions flip in proportion to the noise's amplitude, so the share that
  // differs stands for that: 90% equal is 20 dB.
  double merit_db() const;
};

size_t worst_output(const std::vector<OutputFigure>& figures);

enum class AccuracyGrade { good, poor, ruined };
constexpr std::array<const char*, 3> accuracy_grade_names{"good", "poor", "ruined"};

AccuracyGrade grade_of(const OutputFigure& figure, bool has_own_scales, std::optional<double> goal_db = {});

// Adds up one output's errors over frames.
class OutputTally {
 public:
  explicit OutputTally(const OutputParts& parts);

  void add(const FloatTensor& expected, const FloatTensor& actual);
  void add(const OutputTally& other);
  OutputFigure figure() const;

 private:
  const OutputParts* parts_;
  std::vector<Energies> energies_;
  int64_t values_ = 0, equal_ = 0;
};

}  // namespace nngen
