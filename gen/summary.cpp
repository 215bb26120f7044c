#include "gen/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "axi/registers.h"
#include "design/decoder.h"
#include "gen/accuracy_text.h"
#include "gen/host_report.h"
#include "gen/speed_report.h"
#include "gen/text_table.h"
#include "graph/shape_rules.h"
#include "hardware/resources.h"

namespace nngen {
namespace {

constexpr std::array resource_names = {"DSP", "BRAM36", "URAM", "LUT"};

std::array<double, resource_names.size()> amounts(const Resources& resources) {
  return {static_cast<double>(resources.dsp), resources.bram36, static_cast<double>(resources.uram),
          static_cast<double>(resources.lut)};
}

std::string amount_text(double amount) {
  return amount == std::floor(amount) ? with_commas(static_cast<int64_t>(amount)) : fmt::to_string(amount);
}

std::string fit_verdict(const CompiledDesign& design, const Resources& used, const char* method) {
  const Board& board = design.board;
  const char* fit = excess(used, board.budget).empty() ? "fits" : "fits the part, but not the budget, of";
  TextRows rows = {{"", "used", "budget", "part"}};
  for (size_t i = 0; i < resource_names.size(); ++i) {
    if (amounts(used)[i] == 0 && amounts(board.capacity)[i] == 0) continue;
    rows.push_back({resource_names[i], amount_text(amounts(used)[i]), amount_text(amounts(board.budget)[i]),
                    amount_text(amounts(board.capacity)[i])});
  }
  return fmt::format("{} {} {} ({}), by {}\n{}", design.hardware.name,
                     excess(used, board.capacity).empty() ? fit : "does not fit", board.name, board.part,
                     method, text_table("lrrr", rows));
}

TextRows speed_rows(const CompiledDesign& design, int64_t cycles) {
  const double mhz = design.board.clock_mhz;
  const std::string fast = design.hardware.double_clock ? fmt::format(", the DSPs at {} MHz", 2 * mhz) : "";
  return {{"Cycles a frame", with_commas(cycles)},
          {"Frames a second", fmt::format("{:.1f} at {} MHz{} (timing not closed)",
                                          frames_per_second(design, cycles), mhz, fast)},
          {"MAC use", fmt::format("{:.1f}% of a {} array, for {} MACs", 100 * mac_use(design, cycles),
                                  design.hardware.array().text(), with_commas(design.program.macs))}};
}

std::string input_table(const CompiledDesign& design) {
  TextRows rows;
  const Graph model = design.model();
  for (size_t i = 0; i < model.inputs.size(); ++i) {
    const Port& input = model.inputs[i];
    const auto& format = design.images[i];
    rows.push_back({input.name, shape_text(model.shape(input.value)),
                    format ? "images: " + describe(*format) : "arrays only"});
  }
  return "Inputs\n" + text_table("lll", rows);
}

std::string schedule_table(const Program& program) {
  constexpr size_t name_length = 36;
  TextRows rows = {{"#", "layer", "kind", "result", "tiles", "tile", "MACs", "cycles"}};
  for (const KernelPlan& layer : program.layers) {
    const std::string& name = layer.name;
    rows.push_back({std::to_string(rows.size() - 1),
                    name.size() > name_length ? "..." + name.substr(name.size() - name_length + 3) : name,
                    layer.kind, shape_text(layer.shape), with_commas(layer.tiles), layer.tile,
                    with_commas(layer.macs), with_commas(layer.estimated_cycles)});
  }
  return "Schedule, with estimated cycles\n" + text_table("rlllrlrr", rows);
}

std::string ram_table(const Hardware& hardware) {
  TextRows rows = {{"name", "count", "depth", "bits", "BRAM36", "URAM"}};
  for (const Ram& ram : list_rams(hardware)) {
    rows.push_back({ram.name, with_commas(ram.count), with_commas(ram.depth), with_commas(ram.width_bits),
                    amount_text(ram.bram36), with_commas(ram.uram)});
  }
  return "RAMs\n" + text_table("lrrrrr", rows);
}

std::string register_table() {
  constexpr std::array access_names = {"r", "w", "rw"};
  TextRows rows;
  for (const ControlRegister& control : control_registers()) {
    rows.push_back({fmt::format("0x{:02X}", control.offset), std::string(control.name),
                    access_names.at(static_cast<size_t>(control.access)), std::string(control.description)});
  }
  return "Register map\n" + text_table("llll", rows);
}

std::string memory_table(const CompiledDesign& design) {
  const Program& program = design.program;
  TextRows rows = {{"offset", "bytes", "register", "holds"}};
  const auto add = [&](const Region& region, const std::string& content) {
    rows.push_back({fmt::format("0x{:08X}", region.offset), with_commas(region.bytes),
                    fmt::format("0x{:02X}", address_register_offset(region.address_register)), content});
  };
  for (size_t i = 0; i < program.outputs.size(); ++i)
    add(program.outputs[i].region, "output " + design.graph.outputs[i].name);
  for (size_t i = 0; i < program.inputs.size(); ++i)
    add(program.inputs[i].region, "input " + design.graph.inputs[i].name);
  add(program.parameters, "parameters");
  add(program.temporaries, "temporaries");
  return fmt::format("Memory map, {} bytes\n{}", with_commas(program.map_bytes), text_table("lrll", rows));
}

}  // namespace

Resources resources_of(const Synthesis& synthesis) {
  return {.dsp = synthesis.dsp, .bram36 = synthesis.bram36, .uram = synthesis.uram, .lut = synthesis.lut};
}

std::string excess(const Resources& used, const Resources& limit) {
  std::vector<std::string> over;
  for (size_t i = 0; i < resource_names.size(); ++i) {
    if (amounts(used)[i] <= amounts(limit)[i]) continue;
    over.push_back(fmt::format("{} {} of {}", amount_text(amounts(used)[i]), resource_names[i],
                               amount_text(amounts(limit)[i])));
  }
  return fmt::format("{}", fmt::join(over, ", "));
}

std::string build_verdict(const CompiledDesign& design, const BuildRecord& record) {
  TextRows speed = speed_rows(design, design.program.estimated_cycles);
  std::ranges::copy(speed_finding_rows(design), std::back_inserter(speed));
  return ruin_notice(design.hardware.name, model_ports({}, design.graph), record.verdict.grade,
                     record.outputs) +
         fit_verdict(design, estimate_resources(design.hardware), "estimate") + "\nEstimated speed\n" +
         text_table("ll", speed) + speed_advice(design, record) + "\n" + host_summary(design) +
         accuracy_summary(design, record) + "\n" + input_table(design) + decoder_summary(design.decoder);
}

std::string build_tables(const CompiledDesign& design) {
  return schedule_table(design.program) + "\n" + host_node_table(design) + ram_table(design.hardware) + "\n" +
         register_table() + "\n" + memory_table(design);
}

std::string trade_offs_table(const CompiledDesign& design, const std::vector<TradeOff>& points) {
  TextRows rows = {{"frames/s", "cycles", "DSP", "BRAM36", "URAM", "LUT", "options"}};
  for (const TradeOff& point : points) {
    TextRows::value_type row = {fmt::format("{:.1f}", frames_per_second(design, point.estimated_cycles)),
                                with_commas(point.estimated_cycles)};
    for (const double amount : amounts(point.resources)) row.push_back(amount_text(amount));
    row.push_back(options_of(point));
    rows.push_back(row);
  }
  return fmt::format(
      "Designs for {} that no other beats in speed, DSP and RAM, by estimate, at {} MHz (timing not "
      "closed)\n{}",
      design.board.name, design.board.clock_mhz, text_table("rrrrrrl", rows));
}

std::string simulation_summary(const CompiledDesign& design, const SimulatedFrames& simulation,
                               const Comparison& comparison) {
  TextRows rows = speed_rows(design, *std::max_element(simulation.cycles.begin(), simulation.cycles.end()));
  rows[0][1] += fmt::format(" (the estimate was {})", with_commas(design.program.estimated_cycles));
  rows.push_back({"DRAM bytes", fmt::format("{} read, {} written", with_commas(simulation.read_bytes),
                                            with_commas(simulation.write_bytes))});
  if (!design.host.empty())
    rows.push_back({"Host parts", fmt::format("{}, whose time is left out", design.host.parts.size())});
  return fmt::format("{}: {} of {} output values differ from the integer reference, in {} frame{}\n{}",
                     comparison.mismatches == 0 ? "Bit-exact" : "Mismatch",
                     with_commas(comparison.mismatches), with_commas(comparison.values),
                     simulation.cycles.size(), simulation.cycles.size() == 1 ? "" : "s",
                     text_table("ll", rows));
}

std::string synthesis_summary(const CompiledDesign& design, const Synthesis& synthesis) {
  std::string text = fit_verdict(design, resources_of(synthesis), "Yosys's count") +
                     fmt::format("{} flip-flops; {} LUTs on the deepest path; not placed or routed\n",
                                 with_commas(synthesis.ff), synthesis.logic_levels) +
                     fmt::format("The largest fan-out is {}, of {}\n", with_commas(synthesis.widest.loads),
                                 synthesis.widest.name);
  if (const auto& fast = synthesis.fast_clock; fast && fast->violations.empty()) {
    text += fmt::format(
        "CLK2X keeps its rules at {} endpoints: at most {} LUT, no carry chain, only the listed crossings\n",
        with_commas(fast->endpoints), fast->levels);
  }
  if (const auto& slowest = synthesis.slowest) {
    text +=
        fmt::format("The cells of the worst path take {:.2f} ns, with 7-series delays and no wires\n  {}\n",
                    slowest->nanoseconds, fmt::join(slowest->steps, "\n  "));
  }
  return text;
}

}  // namespace nngen
