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
    const auto [low, high] = std::ranges::minmax(filter);
    // Hardware without offsets takes two passes, in which the low byte of 128 is -128.
    given.spans_a_byte = given.spans_a_byte && steps > 0 &&
                         high - low < (most_steps + 0.5) * std::abs(step) &&
                         (steps < 128 || count_of(128) + count_of(-128) <= most_lowest);
  }
  return given;
}

std::vector<int16_t> byte_offsets(const CodeTensor& weights, int most_lowest) {
  std::vector<int16_t> offsets;
  const size_t row = weights.data.size() / weights.shape[0];
  for (size_t start = 0; start < weights.data.size(); start += row) {
    const auto filter = std::span(weights.data).subspan(start, row);
    const auto [low, high] = std::ranges::minmax(filter);
    const int offset = std::max(high - INT8_MAX, std::min(low + INT8_MAX, 0));
    // Zero must be a byte too, as the scheduler may put zeros around a filter.
    if (std::abs(offset) > INT8_MAX || low - offset < INT8_MIN ||
        std::ranges::count(filter, offset + INT8_MIN) > most_lowest)
      return {};
    offsets.push_back(static_cast<int16_t>(offset));
  }
  return offsets;
}

}  // namespace nngen
