#include "import/interpolate.h"

#include <algorithm>

#include "import/composites.h"

namespace nngen {
namespace {

constexpr int64_t vector_length = 16;  // Of the widest array.
constexpr int64_t least_block = 32;    // Shorter stripes waste the bus.

// Outputs first..end, and the inputs that they read.
struct Block {
  int64_t first = 0, end = 0;
  int64_t lowest = INT64_MAX, highest = 0;

  int64_t span() const { return highest - lowest + 1; }
};

Block grown(Block block, const std::vector<FilterTap>& taps) {
  const int64_t end = std::min(block.end + vector_length, std::ssize(taps.front().indices));
  for (; block.end < end; ++block.end) {
    for (const FilterTap& tap : taps) {
      block.lowest = std::min(block.lowest, tap.indices[block.end]);
      block.highest = std::max(block.highest, tap.indices[block.end]);
    }
  }
  return block;
}

// As many outputs as one vector of inputs gives.
Block block_from(int64_t first, const std::vector<FilterTap>& taps) {
  Block block{first, first};
  while (block.end < std::ssize(taps.front().indices)) {
    const Block larger = grown(block, taps);
    if (larger.span() > vector_length && block.end - first >= least_block) break;
    block = larger;
  }
  return block;
}

Operand weights_of(const Block& block, const std::vector<FilterTap>& taps) {
  const int64_t outputs = block.end - block.first;
  FloatTensor weights{{outputs, block.span(), 1, 1}, std::vector<float>(outputs * block.span())};
  for (const FilterTap& tap : taps) {
    for (int64_t output = block.first; output < block.end; ++output)
      weights.data[(output - block.first) * block.span() + tap.indices[output] - block.lowest] +=
          tap.weights[output];
  }
  return Operand::constant(std::move(weights));
}

}  // namespace

Operand interpolate_on_array(GraphBuilder& builder, const Operand& x, int axis,
                             const std::vector<FilterTap>& taps) {
  std::vector<int> there{0, 1, 2, 3}, back(4);
  std::rotate(there.begin() + 1, there.begin() + axis, there.begin() + axis + 1);
  for (int place = 0; place < 4; ++place) back[there[place]] = place;
  const Operand turned = builder.transpose(x, there);
  std::vector<Operand> parts;
  for (int64_t first = 0; first < std::ssize(taps.front().indices); first += parts.back().shape[1]) {
    const Block block = block_from(first, taps);
    parts.push_back(builder.apply(
        Conv{.own_share = 0}, {builder.slice(turned, 1, block.lowest, block.span()), weights_of(block, taps),
                               zero_bias(builder, block.end - block.first)}));
  }
  return builder.transpose(builder.concat(parts, 1), back);
}

}  // namespace nngen
