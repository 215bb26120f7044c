#include "quantize/choices/channel_gains.h"

namespace nngen {
namespace {

// Calibration sees little of one channel, so an amplified one keeps clear of the tensor's limits.
constexpr double channel_headroom = 1.5;
constexpr double largest_gain = 32;
constexpr int balancing_rounds = 3;

struct KernelSummary {
  int64_t channel;
  double peak = 0, energy = 0;
};

struct FilterSummary {
  std::vector<KernelSummary> kernels;
  double taps = 1;
  double power = 0;  // Of its result, were the channels independent.
};

std::vector<FilterSummary> summarise(const std::vector<ChannelStatistics>& channels,
                                     const std::vector<ChannelReader>& readers) {
  std::vector<FilterSummary> filters;
  for (const ChannelReader& reader : readers) {
    const float* weight = reader.weights.data.data();
    for (int64_t index = 0; index < reader.filters(); ++index) {
      FilterSummary filter{.taps = static_cast<double>(reader.taps())};
      for (int64_t depth = 0; depth < reader.depth(); ++depth) {
        KernelSummary kernel{reader.channel_of(index * reader.depth() + depth)};
        for (int64_t tap = 0; tap < reader.taps(); ++tap, ++weight) {
          kernel.peak = std::max<double>(kernel.peak, std::abs(*weight));
          kernel.energy += *weight * *weight;
        }
        filter.power += kernel.energy * channels[kernel.channel].mean_square;
        filter.kernels.push_back(kernel);
      }
      filters.push_back(std::move(filter));
    }
  }
  return filters;
}

// What reaches the readers' results through one channel.
struct ChannelNoise {
  double of_values = 0, of_weights = 0;
  bool shares_weight_scale = false;
};

std::vector<ChannelNoise> predict_noise(const std::vector<ChannelStatistics>& channels,
                                        const std::vector<FilterSummary>& filters,
                                        const std::vector<double>& gains, Precision precision) {
  Range range{0, 0};
  for (size_t c = 0; c < channels.size(); ++c)
    range = range.with(channels[c].observed.low * gains[c]).with(channels[c].observed.high * gains[c]);
  const double step = std::ldexp(range.width(), -activation_bits(precision));
  double mean_power = std::numeric_limits<float>::min();
  for (const FilterSummary& filter : filters) mean_power += filter.power / filters.size();
  std::vector<ChannelNoise> noise(channels.size());
  for (const FilterSummary& filter : filters) {
    const double importance = 1 / (filter.power + mean_power);  // A weak result may be amplified later.
    double peak = 0;
    for (const KernelSummary& kernel : filter.kernels)
      peak = std::max(peak, kernel.peak / gains[kernel.channel]);
    const double weight_step = std::ldexp(peak, 1 - weight_bits(precision));
    for (const KernelSummary& kernel : filter.kernels) {
      const ChannelStatistics& channel = channels[kernel.channel];
      if (channel.mean_square == 0) continue;
      const double gain = gains[kernel.channel], value_error = step / gain, weight_error = weight_step * gain;
      // Bias correction takes out what the channel's mean does.
      const double variance = std::max(0.0, channel.mean_square - channel.mean * channel.mean);
      ChannelNoise& total = noise[kernel.channel];
      total.of_values += importance * kernel.energy * value_error * value_error;
      total.of_weights += importance * filter.taps * variance * weight_error * weight_error;
      total.shares_weight_scale |= filter.kernels.size() > 1;
    }
  }
  return noise;
}

double total_noise(const std::vector<ChannelNoise>& noise) {
  double total = 0;
  for (const ChannelNoise& channel : noise) total += channel.of_values + channel.of_weights;
  return total;
}

}  // namespace

ChannelGains choose_channel_gains(const std::vector<ChannelStatistics>& channels,
                                  const std::vector<ChannelReader>& readers, Precision precision) {
  const std::vector<FilterSummary> filters = summarise(channels, readers);
  double widest = 0;
  for (const ChannelStatistics& channel : channels) widest = std::max(widest, channel.observed.width());
  std::vector<double> gains(channels.size(), 1);
  std::vector<ChannelNoise> noise = predict_noise(channels, filters, gains, precision);
  const double before = total_noise(noise);
  for (int round = 0; round < balancing_rounds; ++round) {
    for (size_t c = 0; c < channels.size(); ++c) {
      if (noise[c].of_values == 0) continue;
      const double room =
          std::clamp(widest / (channel_headroom * channels[c].observed.width()), 1.0, largest_gain);
      // a / g^2 + b g^2 is least where g^4 = a / b.
      const double balanced = gains[c] * std::pow(noise[c].of_values / noise[c].of_weights, 0.25);
      gains[c] = noise[c].shares_weight_scale ? std::clamp(balanced, 1.0, room) : room;
    }
    noise = predict_noise(channels, filters, gains, precision);
  }
  return {std::move(gains), before / total_noise(noise)};
}

}  // namespace nngen
