#include "design/input_spans.h"

#include <fmt/format.h>

namespace nngen {

void InputSpans::add(const Frame& frame) {
  spans_.resize(frame.size());
  for (size_t i = 0; i < frame.size(); ++i) {
    const auto [least, most] = std::ranges::minmax(frame[i].data);
    spans_[i] = spans_[i].with(Range{least, most});
  }
}

std::vector<std::string> InputSpans::warnings(const IntegerGraph& graph) const {
  std::vector<std::string> warnings;
  for (size_t i = 0; i < spans_.size(); ++i) {
    const int half_codes = 1 << (graph.values[graph.inputs[i].value].bits - 1);
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const Part& part : graph.inputs[i].parts) {
      low = std::min(low, part.quantization.scale * (-half_codes - part.quantization.zero_point));
      high = std::max(high, part.quantization.scale * (half_codes - 1 - part.quantization.zero_point));
    }
    const double least = spans_[i].low, most = spans_[i].high;
    if (const auto& grid = graph.inputs[i].grid; grid && most > least && most - least < 4 * grid->scale) {
      warnings.push_back(fmt::format(
          "the data for '{}' spans {:.4g} to {:.4g}, a few codes of the model's range of {:.4g} to {:.4g}; "
          "scale it as the model expects, or build with `mean` and `std` for images",
          graph.inputs[i].name, least, most, low, high));
    }
    const double margin = (high - low) / 4;
    if ((least >= low - margin || graph.inputs[i].is_mask) && most <= high + margin) continue;
    warnings.push_back(
        fmt::format("the data for '{}' spans {:.4g} to {:.4g}, far outside the calibrated range of {:.4g} to "
                    "{:.4g}, and is "
                    "clipped; scale it as the model expects, or build with `calibrate` on data like it",
                    graph.inputs[i].name, least, most, low, high));
  }
  return warnings;
}

}  // namespace nngen
