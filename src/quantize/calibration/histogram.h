#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nngen {

// Counts values in even bins around zero. The bins double in width as needed, so one pass is enough.
class Histogram {
 public:
  static constexpr int half = 2048;

  // No value is larger in size than `magnitude`.
  void add(std::span<const float> values, double magnitude);

  // Zeros are in no bin, as every quantization holds them exactly; the total counts them.
  const std::vector<int64_t>& bins() const { return bins_; }
  int64_t total() const { return total_; }
  double centre(int bin) const { return (bin - half + 0.5) * bin_width_; }

 private:
  void double_bin_width();

  std::vector<int64_t> bins_;
  double bin_width_ = 0;
  int64_t total_ = 0;
};

}  // namespace nngen
