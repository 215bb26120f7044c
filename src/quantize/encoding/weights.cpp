#include "quantize/encoding/weights.h"

#include <atomic>
#include <span>

#include "base/rows.h"

namespace nngen {
namespace {

constexpr int largest_wide_weight = 127 * 256 + 127;
constexpr double sum_budget = static_cast<double>(int64_t{1} << (total_bits - 2));  // The rest is the bias's.

int16_t nearest_legal_weight(double value, int bits) {
  // Biased to be positive, so that truncation rounds down.
  const int nearest = static_cast<int>(value + (0.5 - INT16_MIN)) + INT16_MIN;
  if (bits == 8 || WeightBytes(nearest).is_legal()) return static_cast<int16_t>(nearest);
  return static_cast<int16_t>(value < nearest ? nearest - 1 : nearest + 1);
}

// Neighbouring pixels are alike, so a kernel's errors act as their sum. This rounds the closest calls the
// other way, until that sum is within about half a step.
void cancel_errors(std::span<int16_t> codes, std::span<const float> weights, double inverse_scale) {
  const auto error = [&](size_t tap) { return codes[tap] - weights[tap] * inverse_scale; };
  double total = 0;
  for (size_t tap = 0; tap < codes.size(); ++tap) total += error(tap);
  const int sign = total > 0 ? 1 : -1;
  for (double left = std::abs(total) - 0.1; left >= 0.5; --left) {
    size_t closest = 0;
    double furthest = sign * error(0);
    for (size_t tap = 1; tap < codes.size(); ++tap) {
      const double own = sign * error(tap);
      closest += (own > furthest) * (tap - closest);  // No branch could be predicted.
      furthest = std::max(furthest, own);
    }
    if (std::abs(codes[closest] - sign) > INT8_MAX) return;
    codes[closest] = static_cast<int16_t>(codes[closest] - sign);
  }
}

// Each factor 2 is a margin: rounding at most doubles a weight, and bias correction moves a bias.
double weight_scale(std::span<const float> weights, double bias, const Format& input, int bits,
                    double given_step, bool keeps_step) {
  double largest = 0, total = 0;
  for (const float weight : weights) {
    largest = std::max<double>(largest, std::abs(weight));
    total += std::abs(weight);
  }
  const double finest = largest / (bits == 8 ? INT8_MAX : largest_wide_weight);
  const double least = std::max({2 * std::abs(bias) / (input.quantization.scale * offset_budget),
                                 2 * total * (input.highest() + 1) / sum_budget,
                                 2 * total * std::abs(input.quantization.zero_point) / (offset_budget / 2)});
  if (given_step == 0 || std::abs(given_step) < least) return std::max(finest, least);
  if (keeps_step) return given_step;
  // A whole fraction of the step. At 16 bits, a multiple of 256 has no low byte that could be illegal.
  const double room = std::floor(std::abs(given_step) / std::max(finest, least) + 1e-3);
  return given_step / (room >= 256 ? room - std::fmod(room, 256) : std::max(room, 1.0));
}

}  // namespace

std::vector<double> tap_shares(const Window& window, const Shape& input) {
  const auto share = [&](int axis, int64_t tap) {
    const int64_t size = input[2 + axis], outputs = window.output_size(axis, size);
    int64_t inside = 0;
    for (int64_t output = 0; output < outputs; ++output) {
      const int64_t at = output * window.stride[axis] + tap * window.dilation[axis] - window.pad_begin[axis];
      inside += at >= 0 && at < size;
    }
    return static_cast<double>(inside) / outputs;
  };
  std::vector<double> shares;
  for (int64_t y = 0; y < window.kernel[0]; ++y) {
    for (int64_t x = 0; x < window.kernel[1]; ++x) shares.push_back(share(0, y) * share(1, x));
  }
  return shares;
}

QuantizedWeights quantize_weights(const FusedLayer& conv, const ConvInput& input, int bits,
                                  const ChannelAffine& after, const GivenWeights& given) {
  const std::vector<double>& given_steps = given.steps;
  const Conv& op = std::get<Conv>(conv.core);
  const FloatTensor& weights = *conv.weights;
  const int64_t outputs = weights.shape[0], depth = weights.shape[1],
                row = std::ssize(weights.data) / outputs;
  const std::vector<double> shares = tap_shares(op.window, input.shape);
  QuantizedWeights result{{weights.shape, std::vector<int16_t>(weights.data.size())}};
  result.sums.resize(outputs);
  std::atomic<int64_t> all_inexact = 0;
  const auto quantize_filter = [&](int64_t output) {
    int64_t inexact = 0;
    const double bias = conv.bias->data[output];
    const auto [gain, offset] = after.at(output);
    const double whole_bias = gain == 0 ? bias : bias + offset / gain;
    const auto filter = std::span(weights.data).subspan(output * row, row);
    const double scale = weight_scale(filter, whole_bias, input.format, bits,
                                      given_steps.empty() ? 0 : given_steps[output], given.keeps_steps);
    const double inverse = scale == 0 ? 0 : 1 / scale;
    const bool is_as_given = given.keeps_steps && scale == given_steps[output];
    const int64_t first_channel = output / (outputs / op.groups) * depth;
    SumMeaning sum{scale * input.format.quantization.scale, 0, bias};
    const auto codes = std::span(result.codes.data).subspan(output * row, row);
    if (bits == 8 || is_as_given) {
      fill_row(codes.data(), row, [=](int64_t at) { return nearest_legal_weight(filter[at] * inverse, 8); });
    } else {
      fill_row(codes.data(), row, [=](int64_t at) { return nearest_legal_weight(filter[at] * inverse, 16); });
    }
    const size_t taps = shares.size();
    const bool is_given = !given_steps.empty();
    for (int64_t channel = 0, at = 0; channel < depth && (is_given || !input.is_made_up); ++channel) {
      const double mean = input.channels[first_channel + channel].mean;
      if (bits == 8 && !is_given && taps > 1)
        cancel_errors(codes.subspan(at, taps), filter.subspan(at, taps), inverse);
      for (const double share : shares) {
        inexact += is_given && std::abs(codes[at] - filter[at] * inverse) > 0.05;
        sum.offset -= (codes[at] * scale - filter[at]) * share * mean;
        ++at;
      }
    }
    sum.zero_sum = std::reduce(codes.begin(), codes.end(), int64_t{0}) * input.format.quantization.zero_point;
    result.sums[output] = sum;
    all_inexact += inexact;
  };
  in_parallel(outputs, 4 * row, [&](int64_t first, int64_t last) {
    for (int64_t output = first; output < last; ++output) quantize_filter(output);
  });
  result.inexact = all_inexact;
  return result;
}

}  // namespace nngen
