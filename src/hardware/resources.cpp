#include "hardware/resources.h"

#include <algorithm>
#include <array>

#include "base/integers.h"

namespace nngen {
namespace {

// In the shape of an 18 Kb block that needs fewest. Only a RAM with one read and one write port can be 36
// bits wide.
double block_rams(int64_t depth, int64_t width_bits, bool true_dual_port) {
  constexpr std::array<int64_t, 6> widths = {1, 2, 4, 9, 18, 36};
  int64_t fewest = INT64_MAX;
  for (size_t shape = 0; shape < widths.size() - (true_dual_port ? 1 : 0); ++shape) {
    fewest = std::min(fewest, ceil_div(width_bits, widths[shape]) * ceil_div(depth, 16384 >> shape));
  }
  return static_cast<double>(fewest) / 2;
}

int64_t second_epilogue_luts(const Hardware& hardware) {
  if (!hardware.wide_epilogue) return 0;
  const int64_t lane = 520 + hardware.partial_sums + (hardware.units.mix ? 90 : 0);
  return lane * hardware.lanes + (hardware.units.tables ? 4'200 : 0) + 100 * hardware.banks;
}

// A linear fit to Yosys's counts.
int64_t estimate_luts(const Hardware& hardware) {
  const int64_t lane = 840 + hardware.partial_sums + (hardware.units.tables ? 60 : 0) +
                       (hardware.units.logarithmic_tables ? 90 : 0) + (hardware.units.mix ? 90 : 0) +
                       (hardware.units.arg_select ? 16 : 0) + (hardware.row_operations ? 200 : 0);
  const int64_t output = hardware.dsp_kind == DspKind::dsp48e1 ? 110 + 29 * hardware.lanes : 170;
  // Each further UltraRAM in depth is one more input of the readers' multiplexers, as a further bank is.
  const int64_t depth = hardware.banks_in_uram ? ceil_div(hardware.bank_words, uram_bank_words) : 1;
  const int64_t pair = 680 * depth * hardware.banks + output * hardware.outputs;
  const int64_t offsets =
      hardware.weight_offsets ? hardware.lanes * (30 * hardware.pixels + 20 * hardware.epilogues()) : 0;
  const int64_t widener = hardware.weight_bits < 8 ? 1'100 + 280 * 8 / hardware.weight_bits : 0;
  return 4'900 + widener * hardware.axi_ports + 15 * hardware.axi_width + pair * hardware.bank_copies() +
         lane * hardware.lanes + offsets + (hardware.stacks ? 200 : 0) + second_epilogue_luts(hardware) +
         (hardware.axi_ports - 1) * 1'200 + (hardware.banks_in_uram ? 190 * hardware.banks : 0) +
         110 * std::ssize(hardware.default_addresses);
}

}  // namespace

std::vector<Ram> list_rams(const Hardware& hardware) {
  const int64_t lanes = hardware.lanes;
  const int epilogue_lanes = hardware.lanes * hardware.epilogues();
  const int banks = hardware.banks * hardware.bank_copies();
  std::vector<Ram> rams = {
      {"activation banks", banks, hardware.bank_words, 8 * word_bytes,
       banks * word_bytes * block_rams(hardware.bank_words, 8, true)},
      {"weight ring", hardware.outputs, hardware.weight_rows, 8 * lanes,
       hardware.outputs * block_rams(hardware.weight_rows, 8 * lanes, false)},
      {"channel scales", epilogue_lanes, channel_entries, 64},
      {"partial sums", epilogue_lanes, hardware.partial_sums, 45},
      {"command queues", NNGEN_QUEUES, 32, 8 * word_bytes},
  };
  if (hardware.banks_in_uram) {
    rams.front().bram36 = 0;
    rams.front().uram = banks * urams_in_a_bank * ceil_div(hardware.bank_words, uram_bank_words);
  }
  if (hardware.units.tables) {
    constexpr int64_t segments = NNGEN_TABLE_SEGMENTS * table_slots;
    const int in_blocks = epilogue_lanes - (hardware.wide_epilogue ? NNGEN_PAIR_TABLES_IN_LUTS : 0);
    rams.push_back(
        {"function tables", epilogue_lanes, segments, 33, in_blocks * block_rams(segments, 33, false)});
  }
  return rams;
}

Resources estimate_resources(const Hardware& hardware) {
  Resources resources;
  const int lane_dsps =
      2 + (hardware.units.tables ? 1 : 0) + (hardware.units.mix ? 1 : 0) + (hardware.weight_offsets ? 1 : 0);
  const int array_dsps = hardware.pixels * hardware.outputs / (hardware.double_clock ? 4 : 2);
  resources.dsp = hardware.lanes * (array_dsps + lane_dsps * hardware.epilogues());
  for (const Ram& ram : list_rams(hardware)) {
    resources.bram36 += ram.bram36;
    resources.uram += ram.uram;
  }
  resources.lut = estimate_luts(hardware);
  return resources;
}

}  // namespace nngen
