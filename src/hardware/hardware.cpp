#include "hardware/hardware.h"

#include <fmt/format.h>

#include "io/hash.h"

namespace nngen {

std::string ArrayShape::text() const { return fmt::format("{}x{}x{}", pixels, inputs, outputs); }

uint64_t hardware_id(const Hardware& hardware) {
  // The bindings stop compiling when a field is added, so that none is left out of the hash.
  const auto& [name, dsp_kind, axi_width, lanes, outputs, banks, bank_words, weight_rows, units, addresses,
               map_bytes, spare_registers, banks_in_uram, partial_sums, pixels, double_clock, host_calls,
               row_operations, stacks, weight_offsets, wide_epilogue, axi_ports, weight_bits] = hardware;
  const auto& [tables, logarithmic_tables, mix, arg_select] = units;
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} [{}] {} {} {} {}", verilog_version, name,
                  static_cast<int>(dsp_kind), axi_width, lanes, outputs, banks, bank_words, weight_rows,
                  tables, logarithmic_tables, mix, arg_select, fmt::join(addresses, " "), map_bytes,
                  spare_registers, banks_in_uram, partial_sums);
  // Later fields count only if they are used, so that stored hardware keeps its id.
  if (pixels != 2) text += fmt::format(" pixels={}", pixels);
  if (double_clock) text += " double_clock";
  if (host_calls) text += " host_calls";
  if (row_operations) text += " row_operations";
  if (stacks) text += " stacks";
  if (weight_offsets) text += " weight_offsets";
  if (wide_epilogue) text += " wide_epilogue";
  if (axi_ports != 1) text += fmt::format(" axi_ports={}", axi_ports);
  if (weight_bits != 8) text += fmt::format(" weight_bits={}", weight_bits);
  return std::stoull(sha256_hex(text).substr(0, 16), nullptr, 16);
}

}  // namespace nngen
