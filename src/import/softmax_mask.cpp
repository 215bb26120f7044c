#include "import/softmax_mask.h"

#include <algorithm>

namespace nngen {
namespace {

constexpr float hidden_score_gap = 18;  // exp(-18) is below float32's resolution of a sum of 1.

bool hides_score(float addend) { return addend <= -1e9F; }

}  // namespace

bool is_softmax_mask(const Operand& operand) {
  return operand.reals && std::ranges::any_of(operand.reals->data, hides_score);
}

Operand apply_softmax_mask(GraphBuilder& builder, const Operand& scores, const Operand& mask) {
  FloatTensor bias{mask.shape}, shown{mask.shape}, hidden{mask.shape};
  for (const float addend : mask.reals->data) {
    bias.data.push_back(hides_score(addend) ? 0 : addend);
    shown.data.push_back(!hides_score(addend));
    hidden.data.push_back(hides_score(addend));
  }
  const bool has_bias = std::ranges::any_of(bias.data, [](float addend) { return addend != 0; });
  const Operand x = has_bias ? builder.add(scores, Operand::constant(std::move(bias))) : scores;
  Reduce lowest{Reduce::Kind::min, std::vector<int>(x.rank())};
  std::iota(lowest.axes.begin(), lowest.axes.end(), 0);
  const Operand floor = builder.add(builder.apply(lowest, {x}), Operand::scalar(-hidden_score_gap));
  return builder.add(builder.multiply(x, Operand::constant(std::move(shown))),
                     builder.multiply(floor, Operand::constant(std::move(hidden))));
}

}  // namespace nngen
