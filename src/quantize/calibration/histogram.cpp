#include "quantize/calibration/histogram.h"

#include <algorithm>

namespace nngen {

void Histogram::add(std::span<const float> values, double magnitude) {
  total_ += std::ssize(values);
  if (magnitude == 0) return;
  if (bins_.empty()) {
    bins_.resize(2 * half);
    bin_width_ = magnitude / half;
  }
  while (bin_width_ * half < magnitude) double_bin_width();
  const double bins_per_unit = 1 / bin_width_;
  for (const float value : values) {
    bins_[std::clamp(static_cast<int>(value * bins_per_unit + half), 0, 2 * half - 1)] += value != 0;
  }
}

void Histogram::double_bin_width() {
  std::vector<int64_t> merged(bins_.size());
  for (size_t bin = 0; bin < bins_.size(); ++bin) merged[(bin + half) / 2] += bins_[bin];
  bins_ = std::move(merged);
  bin_width_ *= 2;
}

}  // namespace nngen
