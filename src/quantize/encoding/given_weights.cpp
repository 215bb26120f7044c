#include "quantize/encoding/given_weights.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace nngen {
namespace {

constexpr int most_steps = 255;  // Between a byte's code and its zero point.
constexpr double tolerance = 1e-3;

// The fewest steps to the largest weight that put all weights on a step, or 0.
int steps_to(std::span<const float> filter, double largest) {
  for (int steps = 1; steps <= most_steps; ++steps) {
    const auto is_whole = [inverse = steps / largest](float weight) {
      return std::abs(weight * inverse - std::nearbyint(weight * inverse)) < tolerance;
    };
    if (std::ranges::all_of(filter, is_whole)) return steps;
  }
  return 0;
}

}  // namespace

GivenWeights find_given_weights(const FloatTensor& weights, int most_lowest) {
  GivenWeights given;
  const size_t row = weights.data.size() / weights.shape[0];
  for (size_t start = 0; start < weights.data.size(); start += row) {
    const auto filter = std::span(weights.data).subspan(start, row);
    const double extreme = std::ranges::max(filter, {}, [](float weight) { return std::abs(weight); });
    const int steps = extreme == 0 ? 1 : steps_to(filter, std::abs(extreme));
    const double step = steps == 0 ? 0 : (steps == 128 ? -extreme : std::abs(extreme)) / steps;
    const auto count_of = [&](int code) {
      return std::ranges::count_if(filter,
                                   [&](float weight) { return std::nearbyint(weight / step) == code; });
    };
    const bool fits =
        steps == 128 ? count_of(128) == 0 && count_of(-128) <= most_lowest : steps > 0 && steps < 128;
    if (!fits) given.bits = 16;
    given.steps.push_back(step);
  }
  return given;
}

}  // namespace nngen
