#include "gen/speed_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/integers.h"

namespace nngen {
namespace {

struct KindTotal {
  std::string kind;
  int64_t layers = 0, macs = 0, compute_cycles = 0, cycles = 0;
};

// The slowest kind first.
std::vector<KindTotal> totals_by_kind(const Program& program) {
  std::vector<KindTotal> totals;
  for (const KernelPlan& layer : program.layers) {
    auto total = std::ranges::find(totals, layer.kind, &KindTotal::kind);
    if (total == totals.end()) total = totals.insert(total, {layer.kind});
    ++total->layers;
    total->macs += layer.macs;
    total->compute_cycles += layer.compute_cycles;
    total->cycles += layer.estimated_cycles;
  }
  std::ranges::stable_sort(totals, std::greater(), &KindTotal::cycles);
  return totals;
}

int64_t array_floor(const CompiledDesign& design) {
  return ceil_div(design.program.macs, macs_per_cycle(design.hardware));
}

// Each parameter, input and output crosses once, unless the model reads only a part of it. Reads and writes
// share the DRAM, and have a channel each.
int64_t bus_floor(const CompiledDesign& design) {
  int64_t once = 0, written = 0, moved = 0;
  std::set<std::string> weights;  // Each band of a layer lists them again.
  for (const TensorPlan& tensor : design.program.tensors) {
    if (tensor.place == "parameters" && !weights.insert(tensor.name).second) continue;
    if (tensor.place != "chip" && tensor.place != "temporaries") once += tensor.bytes;
    if (tensor.place == "output") written += tensor.bytes;
  }
  for (const KernelPlan& layer : design.program.layers)
    moved += layer.read_bytes + layer.write_bytes + layer.weight_bytes;
  const int64_t bytes = std::min(once, moved);
  const int ports = design.hardware.axi_ports;
  const int64_t beats = std::max(written, bytes - written) / (ports * design.hardware.axi_width / 8);
  return std::max<int64_t>(
      beats, std::llround(static_cast<double>(bytes) / design.board.dram.total_bytes_per_cycle(ports)));
}

std::string kinds_text(const Program& program) {
  constexpr double least_share = 0.005;
  std::vector<std::string> shares;
  for (const KindTotal& total : totals_by_kind(program)) {
    const double share = static_cast<double>(total.cycles) / static_cast<double>(program.estimated_cycles);
    if (share >= least_share) shares.push_back(fmt::format("{} {:.0f}%", total.kind, 100 * share));
  }
  return fmt::format("{}", fmt::join(shares, ", "));
}

std::string option_advice(const CompiledDesign& design, const BuildRecord& record,
                          const SpeedOption& option) {
  std::string remark;
  if (option.name == "double_clock" && record.doubled) {
    remark =
        fmt::format(" on a {} array, with the DSPs at {} MHz", record.doubled->array, 2 * option.clock_mhz);
  } else if (option.name == "precision") {
    remark = ", and less accurate";
  } else if (option.clock_mhz != design.board.clock_mhz) {
    remark = fmt::format(" at {} MHz", option.clock_mhz);
  }
  return fmt::format("  {}`{}{}{}` would be {:.2f} times as fast: {} cycles{}.\n",
                     option.left_out ? "Leaving out " : "", option.name, option.value.empty() ? "" : "=",
                     option.value, speedup(design, option), with_commas(option.estimated_cycles), remark);
}

}  // namespace

OrderedJson speed_entry(const CompiledDesign& design, const BuildRecord& record) {
  OrderedJson kinds = OrderedJson::array(), options = OrderedJson::array();
  for (const KindTotal& total : totals_by_kind(design.program)) {
    kinds.push_back({{"kind", total.kind},
                     {"layers", total.layers},
                     {"macs", total.macs},
                     {"compute_cycles", total.compute_cycles},
                     {"estimated_cycles", total.cycles}});
  }
  for (const SpeedOption& option : record.speed_options) {
    std::string flag = option.name;
    std::ranges::replace(flag, '_', '-');
    options.push_back({{"option", flag},
                       {"value", option.value.empty() ? OrderedJson() : OrderedJson(option.value)},
                       {"left_out", option.left_out},
                       {"estimated_cycles", option.estimated_cycles},
                       {"speedup", speedup(design, option)}});
  }
  return {{"kinds", kinds},
          {"floors", {{"array", array_floor(design)}, {"bus", bus_floor(design)}}},
          {"options", options}};
}

TextRows speed_finding_rows(const CompiledDesign& design) {
  return {{"By kind", kinds_text(design.program)},
          {"Floors", fmt::format("{} cycles for the array, {} for the bus", with_commas(array_floor(design)),
                                 with_commas(bus_floor(design)))}};
}

std::string speed_advice(const CompiledDesign& design, const BuildRecord& record) {
  std::string advice;
  for (const SpeedOption& option : record.speed_options) advice += option_advice(design, record, option);
  if (record.doubled && static_cast<double>(design.program.estimated_cycles) <
                            least_speedup * static_cast<double>(record.doubled->estimated_cycles))
    advice += "  `double_clock` would gain little or nothing.\n";
  return advice;
}

}  // namespace nngen
