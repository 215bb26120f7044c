#include "graph/weight_forms.h"

#include <bitset>
#include <cmath>
#include <map>

#include "base/rounding.h"

namespace nngen {
namespace {

// Empty unless `offset_of(lowest, highest)` leaves legal bytes of every filter.
template <typename OffsetOf>
std::vector<int16_t> offsets_by(const CodeTensor& weights, int most_lowest, OffsetOf offset_of) {
  std::vector<int16_t> offsets;
  for (const auto filter : filters_of(weights)) {
    const auto [low, high] = std::ranges::minmax(filter);
    const int offset = offset_of(low, high);
    // Zero must be a byte too, as the scheduler may put zeros around a filter.
    if (std::abs(offset) > INT8_MAX || low - offset < INT8_MIN || high - offset > INT8_MAX ||
        std::ranges::count(filter, offset + INT8_MIN) > most_lowest)
      return {};
    offsets.push_back(static_cast<int16_t>(offset));
  }
  return offsets;
}

// The smallest first, since it also fills the places that no weight takes.
std::vector<int16_t> levels_less(const CodeTensor& weights, const std::vector<int16_t>& offsets) {
  std::bitset<256> is_seen;
  std::vector<int16_t> levels;
  const auto filters = filters_of(weights);
  for (size_t index = 0; index < filters.size(); ++index) {
    for (const int16_t weight : filters[index]) {
      const auto level = static_cast<int16_t>(weight - (offsets.empty() ? 0 : offsets[index]));
      if (is_seen[level & UINT8_MAX]) continue;
      if (levels.size() == most_weight_levels) return {};
      is_seen.set(level & UINT8_MAX);
      levels.push_back(level);
    }
  }
  std::ranges::sort(levels, {}, [](int level) { return std::pair(std::abs(level), level); });
  return levels;
}

void find_form(IntegerConv& conv, int most_lowest) {
  const CodeTensor& weights = *conv.weights;
  if (conv.weight_bits == 16) {
    conv.weight_offsets = offsets_by(weights, most_lowest, [](int low, int high) {
      return std::max(high - INT8_MAX, std::min(low + INT8_MAX, 0));
    });
    return;
  }
  conv.weight_levels = levels_less(weights, {});
  if (!conv.weight_levels.empty()) return;
  std::vector<int16_t> offsets = offsets_by(weights, most_lowest, [](int, int high) { return high; });
  if (!offsets.empty()) conv.weight_levels = levels_less(weights, offsets);
  if (!conv.weight_levels.empty()) conv.weight_offsets = std::move(offsets);
}

}  // namespace

int whole_steps_in(std::span<const float> filter, int most) {
  constexpr double tolerance = 1e-3;
  const double largest =
      std::abs(std::ranges::max(filter, {}, [](float weight) { return std::abs(weight); }));
  for (int steps = 1; steps <= most; ++steps) {
    const auto is_whole = [inverse = steps / largest](float weight) {
      return weight == 0 || std::abs(weight * inverse - nearest_whole(weight * inverse)) < tolerance;
    };
    if (std::ranges::all_of(filter, is_whole)) return steps;
  }
  return 0;
}

std::vector<double> steps_of_few_levels(const FloatTensor& weights) {
  std::vector<double> steps;
  std::bitset<256> levels;
  int most_steps = 1;
  bool spans_few = true;
  for (const auto filter : filters_of(weights)) {
    const int count = whole_steps_in(filter, INT8_MAX);
    if (count == 0) return {};
    const auto [low, high] = std::ranges::minmax(filter);
    const double step = steps.emplace_back(high > -low ? -double{high} / count : -double{low} / count);
    for (const float weight : filter) levels.set(step == 0 ? 0 : std::lrint(weight / step) & UINT8_MAX);
    most_steps = std::max(most_steps, count);
    spans_few = spans_few && high - low <= (most_weight_levels - 0.5) * std::abs(step);
    if (!spans_few && levels.count() > most_weight_levels) return {};
  }
  // Finer steps leave the bias more digits. About an offset, a filter must still span no more than half a
  // byte.
  const int room =
      INT8_MAX / std::max(most_steps, levels.count() > most_weight_levels ? most_weight_levels : 0);
  for (double& step : steps) step /= room;
  return steps;
}

void find_weight_forms(IntegerGraph& graph, int most_lowest) {
  std::map<const CodeTensor*, const IntegerConv*> known;
  for (Layer& layer : graph.layers) {
    auto* conv = std::get_if<IntegerConv>(&layer.op);
    if (conv == nullptr) continue;
    const IntegerConv* first = known.try_emplace(conv->weights.get(), conv).first->second;
    if (first == conv) find_form(*conv, most_lowest);
    conv->weight_offsets = first->weight_offsets;
    conv->weight_levels = first->weight_levels;
  }
}

}  // namespace nngen
