#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "hardware/board.h"
#include "hardware/units.h"
#include "verilog_facts.h"

namespace nngen {

constexpr int word_bytes = 16;                          // Of a bank, and of commands and weights in DRAM.
constexpr int channel_entries = NNGEN_CHANNEL_ENTRIES;  // Each holds bias and scale for one vector of lanes.
constexpr int table_slots = NNGEN_TABLE_SLOTS;          // One table loads while the other is in use.
constexpr int region_alignment = NNGEN_BLOCK_BYTES;     // Bytes.
constexpr int max_burst_beats = NNGEN_BURST_BEATS;
constexpr int max_outstanding_bursts = NNGEN_BURSTS_IN_FLIGHT;
constexpr int max_address_registers = 128;
constexpr int max_banks = 16;
constexpr int max_slices = NNGEN_MOST_SLICES;  // The array's outputs, in vectors of lanes.

// Rises when the Verilog would no longer run the parameter images made for it before. Other edits leave it,
// so that existing bitstreams stay usable.
constexpr int verilog_version = 1;

constexpr int dsp_kind_parameter(DspKind kind) {
  if (kind == DspKind::dsp48e2) return NNGEN_DSP48E2;
  return kind == DspKind::dsp48e1 ? NNGEN_DSP48E1 : NNGEN_INFERRED;
}

// The longest chain of packed DSPs whose low half cannot overflow.
constexpr int dsp_chain_length(DspKind kind) { return NNGEN_LONGEST_CHAIN(dsp_kind_parameter(kind)); }

struct ArrayShape {
  int pixels = 0, inputs = 0, outputs = 0;

  std::string text() const;  // "2x16x16"
  bool operator==(const ArrayShape&) const = default;
};

// All that the Verilog depends on.
struct Hardware {
  std::string name;  // Of the top module and the IP, and the prefix of every other module.
  DspKind dsp_kind = DspKind::inferred;
  int axi_width = 128;
  int lanes = 16;    // The array's inputs and the epilogue's width: 4, 8 or 16.
  int outputs = 16;  // The array's outputs: a multiple of `lanes`.
  int banks = 0;
  int bank_words = 0;   // A power of two.
  int weight_rows = 0;  // A power of two; a row is lanes x outputs bytes.
  Units units;
  // Reset values of the address registers: temporaries, each output, each input, parameters.
  std::vector<uint32_t> default_addresses;
  uint32_t default_map_bytes = 0;
  int spare_registers = 0;  // After the parameters' register, for models with more ports; they reset to 0.
  bool banks_in_uram = false;
  int partial_sums = 64;        // Vectors of lanes; a power of two.
  int pixels = 2;               // That share each weight: 2 or 4.
  bool double_clock = false;    // The array's DSPs run on CLK2X, and each serves two outputs.
  bool host_calls = false;      // A frame can pause for the host.
  bool row_operations = false;  // A transposer, a table after the mix, and a drain without pauses.
  bool stacks = false;          // In lane mode each slice has its own weights, and makes a further pixel.
  bool weight_offsets = false;  // Weights that span a byte, but not around zero, take one pass.
  bool wide_epilogue = false;   // Two slices drain at once.
  int axi_ports = 1;            // Each master brings the weights of its share of the slices.
  int weight_bits = 8;          // The fewest that a weight may have in DRAM: 8, 4, 2 or 1.

  ArrayShape array() const { return {pixels, lanes, outputs}; }
  int slices() const { return outputs / lanes; }
  int epilogues() const { return wide_epilogue ? 2 : 1; }
  bool can_pair_slices() const { return banks_in_uram && lanes == word_bytes && slices() > 1; }
  // A packed word must not reach beyond its master's share of a row.
  int fewest_possible_weight_bits() const {
    return std::clamp(8 * word_bytes * axi_ports / (lanes * outputs), 1, 8);
  }
  int bank_copies() const { return pixels / 2; }  // A bank's two ports serve two pixels.
  int parameters_register() const { return static_cast<int>(default_addresses.size()) - 1 - spare_registers; }
  int64_t bank_bytes() const { return int64_t{bank_words} * word_bytes; }
  int64_t activation_bytes() const { return banks * bank_bytes(); }
  int64_t weight_row_bytes() const { return int64_t{lanes} * outputs; }
  bool operator==(const Hardware&) const = default;
};

// Hashes the description and the Verilog's version, never weights.
uint64_t hardware_id(const Hardware& hardware);

}  // namespace nngen
