#include "quantize/gains/balance.h"

#include <span>

#include "quantize/layers/value_classes.h"

namespace nngen {
namespace {

constexpr int64_t sampled_weights = 1 << 17, fewest_sampled_filters = 64;  // For each convolution.
constexpr size_t small_plane = 4096;
// And their inverses. A product's factors have 8 bits.
constexpr double largest_byte_gain = 11, largest_wide_gain = 128;
// A maximum has no slope towards the others, so a norm stands for it: of power 2^sharpness, ever sharper.
constexpr int weight_sharpness = 3, last_sharpness = 5, rounds_per_sharpness = 10;

template <typename Real>
Real squared_again(Real x, int times) {
  for (int i = 0; i < times; ++i) x *= x;
  return x;
}

// Rounding's variance, if the step were the range of a tensor or the peak of a filter.
double value_noise_share(int bits) { return 1 / (12 * std::pow(bits == 8 ? UINT8_MAX : INT16_MAX / 2, 2)); }
double weight_noise_share(int bits) { return 1 / (12 * std::pow(bits == 8 ? INT8_MAX : INT16_MAX, 2)); }

Range grown_towards(const Range& channel, const Range& tensor) {
  constexpr double most_growth = 32;
  const double grown = most_growth * channel.magnitude();
  return channel.with(grown < tensor.magnitude() ? tensor.times(grown / tensor.magnitude()) : tensor);
}

// The probes miss a channel that seldom fires, so each gets a little of what the average one has.
std::vector<double> hedged_sensitivities(const std::vector<ChannelStatistics>& channels) {
  constexpr double hedge = 0.15;
  const auto square = [](const ChannelStatistics& channel) { return std::pow(channel.likely.width(), 2); };
  double average = 0;
  for (const ChannelStatistics& channel : channels)
    average += channel.sensitivity * square(channel) / channels.size();
  std::vector<double> hedged;
  hedged.reserve(channels.size());
  for (const ChannelStatistics& channel : channels)
    hedged.push_back(channel.sensitivity + (square(channel) > 0 ? hedge * average / square(channel) : 0));
  return hedged;
}

}  // namespace

GainBalance::GainBalance(const Plan& plan, const Statistics& statistics, const Routes& routes,
                         const std::vector<int>& value_bits, const WidthChoice& widths)
    : routes_(routes.count), largest_gains_(routes.count, largest_byte_gain) {
  ValueClasses classes = classes_of_codes(plan);
  std::map<ValueId, Codes> by_leader;
  std::set<ValueId> read;
  for (const FusedLayer& layer : plan.layers) {
    if (keeps_codes(layer.core)) continue;
    for (const ValueId value : layer.reads()) {
      const std::vector<ChannelStatistics>& channels = statistics[value].channels;
      if (!read.insert(value).second) continue;
      // On a small plane, any channel may become the strongest. 16 bits can afford to expect that.
      const bool is_wary =
          value_bits[value] == 16 && element_count(plan.values[value].shape) <= small_plane * channels.size();
      for (size_t c = 0; c < channels.size(); ++c) {
        const Range& likely = channels[c].likely;
        by_leader[classes.leader(value)].limits.emplace_back(
            routes.at(value, c), is_wary ? grown_towards(likely, statistics[value].observed) : likely);
        if (value_bits[value] == 16) largest_gains_[routes.at(value, c)] = largest_wide_gain;
      }
    }
    const std::vector<double> hedged = hedged_sensitivities(statistics[layer.output].channels);
    for (size_t c = 0; c < hedged.size(); ++c) {
      by_leader[classes.leader(layer.output)].sensitivities.emplace_back(
          routes.at(layer.output, c), hedged[c] * value_noise_share(value_bits[layer.output]));
    }
    if (layer.weights && statistics[layer.core_result].weight_sensitivity)
      add_filters(layer, *statistics[layer.core_result].weight_sensitivity, routes,
                  widths.weight_bits_of(layer.core_result));
  }
  for (const ValueId value : routes.multiplied) {
    for (const int route : routes.of_value[value]) largest_gains_[route] = largest_byte_gain;
  }
  for (auto& entry : by_leader) {
    const auto is_free = [](const auto& limit) { return limit.first != Routes::pinned; };
    if (std::ranges::any_of(entry.second.limits, is_free)) codes_.push_back(std::move(entry.second));
  }
}

void GainBalance::add_filters(const FusedLayer& conv, const FloatTensor& sensitivity, const Routes& routes,
                              int bits) {
  const Shape& shape = conv.weights->shape;
  const int64_t groups = std::get<Conv>(conv.core).groups, count = shape[0] / groups, depth = shape[1],
                taps = shape[2] * shape[3];
  if (depth == 1) return;  // A filter's scale follows its one channel.
  const int64_t sampled =
      std::min(count, std::max(fewest_sampled_filters, sampled_weights / (depth * groups)));
  const double share = weight_noise_share(bits) * count / sampled;
  for (int64_t group = 0; group < groups; ++group) {
    Filters filters;
    for (int64_t c = 0; c < depth; ++c)
      filters.routes.push_back(routes.at(conv.inputs[0], group * depth + c));
    if (std::ranges::count(filters.routes, Routes::pinned) == depth) continue;
    for (int64_t index = 0; index < sampled; ++index) {
      const int64_t first = (group * count + index * count / sampled) * depth;
      for (int64_t kernel = first; kernel < first + depth; ++kernel) {
        const auto weights = std::span(conv.weights->data).subspan(kernel * taps, taps);
        filters.peaks.push_back(std::max(std::ranges::max(weights), -std::ranges::min(weights)));
        filters.sensitivities.push_back(static_cast<float>(share * sensitivity.data[kernel]));
      }
    }
    filters_.push_back(std::move(filters));
  }
}

// The noise is (high - low)^2 sum(sensitivity / gain^2).
void GainBalance::add_slopes(const Codes& codes, const std::vector<double>& gains, int sharpness,
                             std::vector<Slope>& slopes) {
  Range range{0, 0};
  for (const auto& [route, limit] : codes.limits) range = range.with(limit.times(gains[route]));
  double total = 0;
  for (const auto& [route, sensitivity] : codes.sensitivities) {
    const double own = sensitivity / (gains[route] * gains[route]);
    total += own;
    slopes[route].fall += own * range.width() * range.width();
  }
  for (const auto end : {&Range::low, &Range::high}) {
    if (range.*end == 0) continue;
    const auto pull = [&](const auto& limit) {
      return squared_again(gains[limit.first] * limit.second.*end / range.*end, sharpness);
    };
    const double all =
        std::transform_reduce(codes.limits.begin(), codes.limits.end(), 0.0, std::plus(), pull);
    for (const auto& limit : codes.limits)
      slopes[limit.first].rise += total * range.width() * std::abs(range.*end) * pull(limit) / all;
  }
}

// A filter's noise is max(peak / gain)^2 sum(sensitivity gain^2).
void GainBalance::add_slopes(const Filters& filters, const std::vector<double>& gains,
                             std::vector<Slope>& slopes) {
  const size_t depth = filters.routes.size();
  std::vector<float> inverse(depth), square(depth), pull(depth), rise(depth), fall(depth);
  for (size_t c = 0; c < depth; ++c) {
    inverse[c] = static_cast<float>(1 / gains[filters.routes[c]]);
    square[c] = 1 / (inverse[c] * inverse[c]);
  }
  for (size_t first = 0; first < filters.peaks.size(); first += depth) {
    const float *peaks = &filters.peaks[first], *sensitivities = &filters.sensitivities[first];
    fill_row(pull.data(), depth, [&](int64_t c) { return peaks[c] * inverse[c]; });
    const float peak = std::ranges::max(pull);
    if (!std::isnormal(peak * peak)) continue;
    // The floor keeps the powers clear of subnormal numbers, which are slow.
    fill_row(pull.data(), depth, [&, scale = 1 / peak](int64_t c) {
      return squared_again(pull[c] * scale + 0.01F, weight_sharpness);
    });
    const float noise =
        peak * peak * std::transform_reduce(square.begin(), square.end(), sensitivities, 0.0F);
    fill_row(rise.data(), depth,
             [&](int64_t c) { return rise[c] + peak * peak * sensitivities[c] * square[c]; });
    fill_row(fall.data(), depth, [&, each = noise / std::reduce(pull.begin(), pull.end())](int64_t c) {
      return fall[c] + each * pull[c];
    });
  }
  for (size_t c = 0; c < depth; ++c) {
    slopes[filters.routes[c]].rise += rise[c];
    slopes[filters.routes[c]].fall += fall[c];
  }
}

std::vector<double> GainBalance::best_gains() const {
  std::vector<double> gains(routes_, 1);
  for (int sharpness = weight_sharpness; sharpness <= last_sharpness; ++sharpness) {
    for (int round = 0; round < rounds_per_sharpness; ++round) {
      std::vector<Slope> slopes(routes_);
      for (const Codes& codes : codes_) add_slopes(codes, gains, sharpness, slopes);
      for (const Filters& filters : filters_) add_slopes(filters, gains, slopes);
      // Rise over fall grows no faster than gain^(power + 2), so this step never overshoots.
      for (int route = Routes::pinned + 1; route < routes_; ++route) {
        const double factor = std::pow(slopes[route].fall / slopes[route].rise, 1.0 / ((1 << sharpness) + 2));
        if (!std::isnan(factor))
          gains[route] = std::clamp(gains[route] * std::clamp(factor, 0.5, 2.0), 1 / largest_gains_[route],
                                    largest_gains_[route]);
      }
    }
  }
  return gains;
}

double GainBalance::noise(const std::vector<double>& gains, const std::vector<bool>& counted) const {
  const auto counts = [&](int route) { return counted[route]; };
  std::vector<Slope> of_codes(routes_), of_filters(routes_);
  for (const Codes& codes : codes_) {
    if (std::ranges::any_of(codes.limits, counts, &std::pair<int, Range>::first))
      add_slopes(codes, gains, 0, of_codes);
  }
  for (const Filters& filters : filters_) {
    if (std::ranges::any_of(filters.routes, counts)) add_slopes(filters, gains, of_filters);
  }
  // Each term is of degree 2 in the gains, so these slopes add up to the noise itself.
  double total = 0;
  for (int route = 0; route < routes_; ++route) total += of_codes[route].fall + of_filters[route].rise;
  return total;
}

}  // namespace nngen
