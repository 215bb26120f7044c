#include "quantize/encoding/thresholds.h"

#include <numeric>
#include <ranges>

#include "base/integers.h"
#include "base/rounding.h"

namespace nngen {
namespace {

constexpr size_t most_stairs = 15;

// From this scaled value on, the result is no longer `code`.
struct Stair {
  int32_t first, code;
  bool rises;
};

// Empty if there are too many, or they do not all lead one way.
std::vector<Stair> stairs_of(const Epilogue& epilogue) {
  std::vector<Stair> stairs;
  int32_t code = epilogue.apply(INT16_MIN, {}, 0);
  for (int32_t scaled = INT16_MIN + 1; scaled <= INT16_MAX; ++scaled) {
    const int32_t next = epilogue.apply(scaled, {}, 0);
    if (next == code) continue;
    if (stairs.size() == most_stairs || (!stairs.empty() && stairs.back().rises != (next > code))) return {};
    stairs.push_back({scaled, code, next > code});
    code = next;
  }
  return stairs;
}

// The sums that a filter can give: `origin` and whole `spacing`s, up to `reach` of them each way.
struct PossibleSums {
  int64_t origin, spacing, reach;
};

// In what follows a sum has the multiplier's sign, so that a larger one always climbs the stairs.
struct Threshold {
  std::optional<int64_t> last_below, first_above;
  int32_t scaled;
};

template <typename CodeOf>
Threshold threshold_of(const Stair& stair, const PossibleSums& sums, CodeOf model_code) {
  const auto sum_at = [&](int64_t index) { return sums.origin + index * sums.spacing; };
  int64_t below = -sums.reach - 1, above = sums.reach + 1;
  while (above - below > 1) {
    const int64_t middle = std::midpoint(below, above);
    const double code = model_code(sum_at(middle));
    ((stair.rises ? code > stair.code : code < stair.code) ? above : below) = middle;
  }
  Threshold threshold{.scaled = stair.first};
  if (below >= -sums.reach) threshold.last_below = sum_at(below);
  if (above <= sums.reach) threshold.first_above = sum_at(above);
  return threshold;
}

// The bias nearest to `wanted` that meets them all.
std::optional<int64_t> bias_for(const std::vector<Threshold>& thresholds, const ChannelScale& scale,
                                int64_t wanted) {
  __int128 low = -(int64_t{1} << (bias_bits - 1)), high = -low - 1;
  for (const auto& [last_below, first_above, scaled] : thresholds) {
    const __int128 product = (__int128{2} * scaled - 1) * (__int128{1} << scale.shift),
                   divisor = 2 * scale.multiplier;
    const __int128 least_total = product / divisor + (product % divisor > 0 ? 1 : 0);
    if (first_above) low = std::max(low, least_total - *first_above);
    if (last_below) high = std::min(high, least_total - *last_below - 1);
  }
  if (low > high) return std::nullopt;
  return static_cast<int64_t>(std::clamp<__int128>(wanted, low, high));
}

// Changes of the multiplier: small ones that shift the outer thresholds by up to a spacing, and then
// doublings, which let one sum take several stairs.
std::vector<double> multiplier_factors(double spacings_between) {
  constexpr int small_changes = 256, doublings = 24;
  std::vector<double> factors{1};
  for (int change = 1; change <= small_changes; ++change) {
    const double factor = 1 + change / std::max(spacings_between, 1.0) / small_changes;
    factors.insert(factors.end(), {factor, 1 / factor});
  }
  for (int doubling = 1; doubling <= doublings; ++doubling) factors.push_back(std::ldexp(1, doubling));
  return factors;
}

}  // namespace

void make_thresholds_exact(IntegerConv& conv, const FusedLayer& layer, const std::vector<SumMeaning>& sums,
                           const Format& input, const Format& output) {
  const std::vector<Stair> stairs =
      layer.mixing || layer.to_whole ? std::vector<Stair>() : stairs_of(conv.epilogue);
  const size_t length = conv.weights->data.size() / sums.size();
  for (size_t filter = 0; filter < sums.size() && !stairs.empty(); ++filter) {
    ChannelScale& channel = conv.epilogue.channels[filter];
    const SumMeaning& meaning = sums[filter];
    const int sign = channel.multiplier < 0 ? -1 : 1;
    PossibleSums possible{sign * meaning.zero_sum, 0, 0};
    for (const int weight : std::span(conv.weights->data).subspan(filter * length, length)) {
      possible.spacing = std::gcd(possible.spacing, weight);
      possible.reach += int64_t{std::abs(weight)} << input.bits;
    }
    if (channel.multiplier == 0 || possible.spacing == 0) continue;
    possible.reach /= possible.spacing;

    // As a float, a sum that is a tie in the model is one here too.
    const ChannelAffine::Term term = layer.channels.at(filter);
    const auto model_code = [&](int64_t sum) {
      const auto x = static_cast<float>(
          term.gain * (meaning.unit * static_cast<double>(sign * sum - meaning.zero_sum) + meaning.offset) +
          term.offset);
      const double y = layer.clamp.clamp(layer.activation ? layer.activation->function(x) : x);
      return nearest_whole(static_cast<float>(y / output.quantization.scale)) +
             output.quantization.zero_point;
    };
    std::vector<Threshold> thresholds;
    thresholds.reserve(stairs.size());
    for (const Stair& stair : stairs) thresholds.push_back(threshold_of(stair, possible, model_code));

    const double unit = std::ldexp(sign * channel.multiplier, -channel.shift);
    for (const double factor : multiplier_factors((stairs.back().first - stairs.front().first) /
                                                  (unit * static_cast<double>(possible.spacing)))) {
      const ChannelScale scale = encode_channel(unit * factor, 0, 0);
      const std::optional<int64_t> bias = bias_for(thresholds, scale, sign * channel.bias);
      if (!bias) continue;
      channel = {sign * *bias, sign * scale.multiplier, scale.shift};
      break;
    }
  }
}

}  // namespace nngen
