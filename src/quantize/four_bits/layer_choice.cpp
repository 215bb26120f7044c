#include "quantize/four_bits/layer_choice.h"

#include "quantize/choices/widths.h"
#include "quantize/measuring/narrow_sites.h"

namespace nngen {
namespace {

constexpr float noise_over_eight_bits =
    64;  // 256 for the bits alone; the levels and the compensation win some back.
constexpr double most_noise_of_a_layer = 0.1;
// A layer that makes this many times its share of the noise stays too, while such layers are few of the
// weights.
constexpr double noisy_ratio = 3, most_kept_share = 0.08;

struct FourBitCandidate {
  ValueId result;
  double weights, noise;
};

std::optional<Precision> named_precision(const FusedLayer& layer, const NodePrecisions& nodes) {
  std::optional<Precision> named;
  for (const std::string& source : layer.sources) {
    if (const auto node = nodes.find(source);
        node != nodes.end() && named.value_or(Precision::w4a8) == Precision::w4a8)
      named = node->second;
  }
  return named;
}

std::set<ValueId> without_the_noisiest(std::vector<FourBitCandidate> candidates) {
  double weights = 0, noise = 0;
  for (const FourBitCandidate& each : candidates)
    std::tie(weights, noise) = std::pair(weights + each.weights, noise + each.noise);
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const FourBitCandidate& each) { return each.noise / each.weights; });
  double room = most_kept_share * weights;
  std::set<ValueId> chosen;
  for (const FourBitCandidate& each : candidates) {
    const bool is_noisy = each.noise * weights > noisy_ratio * noise * each.weights && each.weights <= room;
    if (is_noisy) room -= each.weights;
    if (!is_noisy && each.noise <= most_noise_of_a_layer) chosen.insert(each.result);
  }
  return chosen;
}

}  // namespace

std::set<ValueId> choose_four_bit_layers(const CalibratedNetwork& network, bool wherever_cheap,
                                         const NodePrecisions& nodes) {
  const Plan& plan = network.plan;
  std::map<const FloatTensor*, int> users;
  for (const FusedLayer& layer : plan.layers) ++users[layer.weights.get()];
  const std::vector<bool> before_array = values_before_array(plan);
  std::vector<bool> after_array(plan.values.size());
  std::vector<FourBitCandidate> candidates;
  std::set<ValueId> asked;
  for (const FusedLayer& layer : plan.layers) {
    const bool is_first = !after_array[layer.inputs[0]];
    after_array[layer.output] =
        uses_array(layer.core) ||
        std::ranges::any_of(layer.reads(), [&](ValueId value) { return after_array[value]; });
    const auto* conv = std::get_if<Conv>(&layer.core);
    if (!conv || conv->quantized_weights || interpolates(layer.core) || users[layer.weights.get()] > 1 ||
        (conv->groups > 1 && layer.weights->shape[1] == 1) || plan.values[layer.inputs[0]].constant)
      continue;
    const std::optional<Precision> named = named_precision(layer, nodes);
    if (named == Precision::w4a8) asked.insert(layer.core_result);
    if (named || !wherever_cheap || is_first || !before_array[layer.output]) continue;
    const auto& sensitivity = network.statistics[layer.core_result].weight_sensitivity;
    candidates.push_back(
        {layer.core_result, static_cast<double>(layer.weights->data.size()),
         sensitivity ? noise_over_eight_bits * weight_noise(*layer.weights, *sensitivity) : 0});
  }
  asked.merge(without_the_noisiest(std::move(candidates)));
  return asked;
}

void weigh_four_bit_noise(Statistics& statistics, const std::set<ValueId>& layers) {
  for (const ValueId result : layers) {
    auto& sensitivity = statistics[result].weight_sensitivity;
    if (!sensitivity) continue;
    FloatTensor raised = *sensitivity;
    for (float& each : raised.data) each *= noise_over_eight_bits;
    sensitivity = std::make_shared<const FloatTensor>(std::move(raised));
  }
}

}  // namespace nngen
