#include "lower/designs_within.h"

#include <fmt/format.h>

#include <bit>

#include "base/error.h"
#include "hardware/resources.h"

namespace nngen {
namespace {

constexpr int least_weight_rows = 512;  // A shallower ring takes as many block RAMs.
constexpr int many_partial_sums = 512;

// Says what the hardware needs too much of, if anything.
std::string excess(const Hardware& hardware, const Resources& budget) {
  const Resources needed = estimate_resources(hardware);
  if (needed.dsp > budget.dsp) return fmt::format("{} DSP, and the budget is {}", needed.dsp, budget.dsp);
  if (needed.bram36 > budget.bram36)
    return fmt::format("{} BRAM36, and the budget is {}", needed.bram36, budget.bram36);
  if (needed.uram > budget.uram)
    return fmt::format("{} URAM, and the budget is {}", needed.uram, budget.uram);
  if (needed.lut > budget.lut)
    return fmt::format("about {} LUT, and the budget is {}", needed.lut, budget.lut);
  return {};
}

Hardware with_array(Hardware hardware, const ArrayShape& array) {
  hardware.pixels = array.pixels;
  hardware.lanes = array.inputs;
  hardware.outputs = array.outputs;
  return with_least_rams(hardware);
}

// Such an array splits long reductions, and then needs sums for many pixels to reuse each weight.
bool is_wide_array(const Hardware& hardware) { return hardware.outputs > 2 * hardware.lanes; }

// Banks first, until each stream can have its own; then a ring that holds the next weights; then more banks;
// then the optional units.
Hardware grown(Hardware hardware, const Resources& budget) {
  constexpr int banks_for_all_streams = 6;
  const auto grow = [&](int Hardware::*field, int value) {
    Hardware larger = hardware;
    larger.*field = value;
    const bool fits = excess(larger, budget).empty();
    if (fits) hardware = larger;
    return fits;
  };
  while (hardware.banks < banks_for_all_streams && grow(&Hardware::banks, hardware.banks + 1)) continue;
  const bool short_ring = !grow(&Hardware::weight_rows, 2 * least_weight_rows);
  if (short_ring && is_wide_array(hardware)) grow(&Hardware::partial_sums, many_partial_sums);
  while (hardware.banks < max_banks && grow(&Hardware::banks, hardware.banks + 1)) continue;
  for (const int bits : {4, 2, 1}) {
    if (bits >= hardware.fewest_possible_weight_bits()) grow(&Hardware::weight_bits, bits);
  }
  for (const auto unit : optional_units) {
    Hardware larger = hardware;
    larger.*unit = true;
    if (excess(without_idle_units(larger), budget).empty()) hardware = without_idle_units(larger);
  }
  return hardware;
}

// From the largest down.
std::vector<ArrayShape> array_shapes(const Hardware& base, const std::optional<ArrayShape>& wanted) {
  if (!wanted) {
    std::vector<ArrayShape> shapes = usual_arrays(base.double_clock);
    std::erase_if(shapes,
                  [&](const ArrayShape& shape) { return shape.outputs < base.axi_ports * shape.inputs; });
    return shapes;
  }
  const auto [pixels, inputs, outputs] = *wanted;
  if ((pixels != 2 && pixels != 4) || (inputs != 4 && inputs != 8 && inputs != 16) || outputs < inputs ||
      outputs > max_slices * inputs || !std::has_single_bit(static_cast<unsigned>(outputs))) {
    refuse(
        "an array of {} cannot be built; it has 2 or 4 pixels, 4, 8 or 16 inputs, and 1, 2, 4 or 8 times as "
        "many outputs, such as 2x16x16",
        wanted->text());
  }
  if ((base.double_clock || base.axi_ports == 2) && outputs == inputs) {
    refuse("with {}, so an array has at least twice as many outputs as inputs; try `array={}`",
           base.double_clock ? "`double_clock` a DSP serves two outputs"
                             : "`axi_ports=2` each port fills half of the array",
           ArrayShape{pixels, inputs, 2 * outputs}.text());
  }
  return {*wanted};
}

Family family_of(Hardware hardware, const Resources& budget) {
  Family family;
  for (hardware.banks = max_banks; hardware.banks > 0; --hardware.banks) {
    if (excess(hardware, budget).empty()) family.push_back(hardware);
  }
  return family;
}

}  // namespace

void refuse_board(const Hardware& base, const Board& board, const std::optional<ArrayShape>& array) {
  const ArrayShape smallest = array_shapes(base, array).back();
  refuse("board '{}' is too small: with an array of {} and the least RAM, the design needs {}; {}",
         board.name, smallest.text(), excess(with_array(base, smallest), board.budget),
         array ? "choose a smaller `array`, or leave it out"
               : "raise the budget in the board's file, or use a larger board");
}

Hardware with_least_rams(Hardware hardware) {
  hardware.banks = 1;
  hardware.bank_words = hardware.banks_in_uram ? uram_bank_words : block_ram_bank_words;
  hardware.weight_rows = least_weight_rows;
  hardware.partial_sums = Hardware().partial_sums;
  return hardware;
}

Hardware with_most_banks(Hardware hardware, const Resources& budget) {
  const Hardware with_ring = family_of(hardware, budget).front();
  hardware.weight_rows = least_weight_rows;
  const Hardware without = family_of(hardware, budget).front();
  return without.banks > with_ring.banks ? without : with_ring;
}

Hardware without_idle_units(Hardware hardware) {
  hardware.stacks = hardware.stacks && hardware.slices() > 1;
  hardware.wide_epilogue = hardware.wide_epilogue && hardware.can_pair_slices();
  return hardware;
}

std::vector<ArrayShape> usual_arrays(bool double_clock) {
  if (double_clock)
    return {{4, 16, 64}, {2, 16, 128}, {2, 16, 64}, {2, 16, 32},
            {2, 8, 32},  {2, 8, 16},   {2, 4, 16},  {2, 4, 8}};
  return {{2, 16, 128}, {2, 16, 64}, {2, 16, 32}, {2, 16, 16}, {2, 8, 16}, {2, 8, 8}, {2, 4, 8}, {2, 4, 4}};
}

std::vector<Family> designs_within(const Hardware& base, const Board& board,
                                   const std::optional<ArrayShape>& array) {
  std::vector<Family> families;
  for (const ArrayShape& shape : array_shapes(base, array)) {
    if (with_array(base, shape).fewest_possible_weight_bits() > base.weight_bits) continue;
    for (const int bank_words : {2 * uram_bank_words, uram_bank_words, block_ram_bank_words}) {
      Hardware hardware = with_array(base, shape);
      hardware.banks_in_uram = bank_words != block_ram_bank_words;
      hardware.bank_words = bank_words;
      hardware = without_idle_units(hardware);
      Hardware long_ring = hardware, many_sums = hardware;
      long_ring.weight_rows *= 2;
      many_sums.partial_sums = many_partial_sums / hardware.epilogues();
      families.push_back(family_of(long_ring, board.budget));
      if (is_wide_array(hardware)) families.push_back(family_of(many_sums, board.budget));
      families.push_back(family_of(hardware, board.budget));
    }
  }
  std::erase(families, Family());
  return families;
}

Hardware general_design(const Hardware& base, const Board& board, const std::optional<ArrayShape>& array) {
  constexpr int fewest_uram_banks = 3;  // With fewer, block RAM serves the streams better.
  Hardware plain = base;
  plain.banks_in_uram = board.budget.uram >= fewest_uram_banks * urams_in_a_bank;
  for (const ArrayShape& shape : array_shapes(base, array)) {
    const Hardware least = with_array(plain, shape);
    if (excess(least, board.budget).empty()) return grown(least, board.budget);
  }
  refuse_board(plain, board, array);
}

}  // namespace nngen
