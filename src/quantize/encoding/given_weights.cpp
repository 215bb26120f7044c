#include "quantize/encoding/given_weights.h"

#include <algorithm>
#include <cmath>

#include "base/rounding.h"
#include "graph/weight_forms.h"

namespace nngen {

GivenWeights find_given_weights(const FloatTensor& weights, int most_lowest) {
  constexpr int most_steps = 255;  // Between a byte's code and its zero point.
  if (std::vector<double> steps = steps_of_few_levels(weights); !steps.empty())
    return {std::move(steps), 8, true};
  GivenWeights given;
  bool spans_a_byte = true;
  for (const auto filter : filters_of(weights)) {
    const double extreme = std::ranges::max(filter, {}, [](float weight) { return std::abs(weight); });
    const int steps = whole_steps_in(filter, most_steps);
    const double step = steps == 0 ? 0 : (steps == 128 ? -extreme : std::abs(extreme)) / steps;
    const auto count_of = [&](int code) {
      return std::ranges::count_if(filter,
                                   [&](float weight) { return nearest_whole(weight / step) == code; });
    };
    const bool fits =
        steps == 128 ? count_of(128) == 0 && count_of(-128) <= most_lowest : steps > 0 && steps < 128;
    if (!fits) given.bits = 16;
    given.steps.push_back(step);
    const auto [low, high] = std::ranges::minmax(filter);
    // Hardware without offsets takes two passes, in which the low byte of 128 is -128.
    spans_a_byte = spans_a_byte && steps > 0 && high - low < (most_steps + 0.5) * std::abs(step) &&
                   (steps < 128 || count_of(128) + count_of(-128) <= most_lowest);
  }
  given.keeps_steps = given.bits == 16 && spans_a_byte;
  return given;
}

}  // namespace nngen
