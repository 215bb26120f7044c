#include "lower/sizing.h"

#include <fmt/format.h>

#include <bit>

#include "base/error.h"
#include "hardware/resources.h"
#include "scheduler/assign.h"

namespace nngen {
namespace {

constexpr int least_weight_rows = 512;  // A shallower ring takes as many block RAMs.
constexpr int general_address_registers = 16;
constexpr double tolerated_loss = 1.003;

Units units_needed(const Layer& layer) {
  Units units;
  std::visit(
      [&](const auto& op) {
        if constexpr (requires { op.epilogue; }) {
          units.tables = op.epilogue.table.has_value();
          units.logarithmic_tables =
              op.epilogue.table && op.epilogue.table->spacing != Table::Spacing::uniform;
          units.mix = op.epilogue.mix != Mix::none;
        } else if constexpr (requires { op.last_index; }) {
          units.arg_select = op.kind == Reduce::Kind::arg_max || op.kind == Reduce::Kind::arg_min;
        }
      },
      layer.op);
  return units;
}

constexpr std::array<std::pair<const char*, bool Units::*>, 4> unit_fields = {
    {{"tables", &Units::tables},
     {"logarithmic_tables", &Units::logarithmic_tables},
     {"mix", &Units::mix},
     {"arg_select", &Units::arg_select}}};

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
  hardware.lanes = array.inputs;
  hardware.outputs = array.outputs;
  hardware.banks = 1;
  hardware.bank_words = hardware.banks_in_uram ? uram_bank_words : block_ram_bank_words;
  hardware.weight_rows = least_weight_rows;
  hardware.partial_sums = Hardware().partial_sums;
  return hardware;
}

// Banks first, until each stream can have its own; then a ring that holds the next weights; then more banks.
Hardware with_memories(Hardware hardware, const Resources& budget) {
  constexpr int banks_for_all_streams = 6;
  const auto grow = [&](int Hardware::*field, int value) {
    Hardware larger = hardware;
    larger.*field = value;
    const bool fits = excess(larger, budget).empty();
    if (fits) hardware = larger;
    return fits;
  };
  while (hardware.banks < banks_for_all_streams && grow(&Hardware::banks, hardware.banks + 1)) continue;
  // A wide array on a short ring splits long reductions, and then needs sums for many pixels to reuse each
  // weight.
  const bool short_ring = !grow(&Hardware::weight_rows, 2 * least_weight_rows);
  if (short_ring && hardware.outputs > 2 * hardware.lanes) grow(&Hardware::partial_sums, 512);
  while (hardware.banks < max_banks && grow(&Hardware::banks, hardware.banks + 1)) continue;
  return hardware;
}

// From the largest down.
std::vector<ArrayShape> array_shapes(const std::optional<ArrayShape>& wanted) {
  if (!wanted) return {usual_arrays.begin(), usual_arrays.end()};
  const auto [pixels, inputs, outputs] = *wanted;
  if (pixels != array_pixels || (inputs != 4 && inputs != 8 && inputs != 16) || outputs < inputs ||
      outputs > max_slices * inputs || !std::has_single_bit(static_cast<unsigned>(outputs))) {
    refuse(
        "an array of {}x{}x{} cannot be built; it has 2 pixels, 4, 8 or 16 inputs, and 1, 2, 4 or 8 times as "
        "many "
        "outputs, such as 2x16x16",
        pixels, inputs, outputs);
  }
  return {*wanted};
}

class Sizer {
 public:
  Sizer(const IntegerGraph& graph, const Board& board, const LoweringOptions& options,
        const Hardware& largest)
      : graph_(graph),
        dram_(board.dram),
        optimisations_(options.optimisations),
        best_{largest, schedule_for(largest)} {
    allowed_cycles_ = std::max<double>(best_.schedule.cycles() * tolerated_loss, options.fast_enough);
  }

  const Hardware& hardware() const { return best_.hardware; }
  Sized result() && { return std::move(best_); }

  bool try_smaller(const Hardware& hardware) {
    int64_t dense_macs = 0;
    for (const Kernel& kernel : best_.schedule.graph.kernels) dense_macs += kernel.macs;
    if (dense_macs > allowed_cycles_ * array_pixels * hardware.weight_row_bytes()) return false;
    try {
      Schedule schedule = schedule_for(hardware);
      const bool spills = schedule.temporaries_bytes > best_.schedule.temporaries_bytes;
      if (schedule.cycles() > allowed_cycles_ || spills) return false;
      best_ = {hardware, std::move(schedule)};
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  bool try_smaller(int Hardware::*field, int value) {
    Hardware smaller = best_.hardware;
    smaller.*field = value;
    return try_smaller(smaller);
  }

 private:
  Schedule schedule_for(const Hardware& hardware) const {
    return make_schedule(assign_kernels(graph_, hardware, optimisations_), hardware, dram_, optimisations_);
  }

  const IntegerGraph& graph_;
  const DramTiming& dram_;
  const Optimisations& optimisations_;
  Sized best_;
  double allowed_cycles_ = 0;
};

}  // namespace

Sized size_hardware(const IntegerGraph& graph, const Board& board, const LoweringOptions& options) {
  constexpr int fewest_uram_banks = 3;  // With fewer, block RAM serves the streams better.
  const std::optional<ArrayShape>& array = options.array;
  Hardware base{.dsp_kind = board.dsp_kind, .axi_width = board.axi_width};
  base.banks_in_uram = board.budget.uram >= fewest_uram_banks * word_bytes;
  const int registers = static_cast<int>(graph.inputs.size() + graph.outputs.size()) + 2;
  base.spare_registers = options.all_units ? std::max(general_address_registers - registers, 0) : 0;
  base.default_addresses.resize(registers + base.spare_registers);
  for (const auto& unit : unit_fields) {
    const auto needs_it = [&](const Layer& layer) { return units_needed(layer).*unit.second; };
    base.units.*unit.second = options.all_units || std::ranges::any_of(graph.layers, needs_it);
  }

  const std::vector<ArrayShape> shapes = array_shapes(array);
  auto shape = std::ranges::find_if(
      shapes, [&](const ArrayShape& s) { return excess(with_array(base, s), board.budget).empty(); });
  if (shape == shapes.end()) {
    refuse("board '{}' is too small: with an array of 2x{}x{} and the least RAM, the design needs {}; {}",
           board.name, shapes.back().inputs, shapes.back().outputs,
           excess(with_array(base, shapes.back()), board.budget),
           array ? "choose a smaller `array`, or leave it out"
                 : "raise the budget in the board's file, or use a larger board");
  }
  Sizer sizer(graph, board, options, with_memories(with_array(base, *shape), board.budget));
  if (options.all_units) return std::move(sizer).result();
  while (++shape != shapes.end() && sizer.try_smaller(with_memories(with_array(base, *shape), board.budget)))
    continue;
  if (sizer.hardware().weight_rows > least_weight_rows)
    sizer.try_smaller(&Hardware::weight_rows, least_weight_rows);
  while (sizer.hardware().banks > 1 && sizer.try_smaller(&Hardware::banks, sizer.hardware().banks * 2 / 3))
    continue;
  return std::move(sizer).result();
}

void check_units(const IntegerGraph& graph, const Hardware& hardware) {
  std::vector<std::string> missing;
  for (const auto& unit : unit_fields) {
    const auto needs_it = [&](const Layer& layer) { return units_needed(layer).*unit.second; };
    const auto layer = std::ranges::find_if(graph.layers, needs_it);
    if (layer != graph.layers.end() && !(hardware.units.*unit.second))
      missing.push_back(
          fmt::format("'{}' needs the unit '{}'", graph.values[layer->output].name, unit.first));
  }
  if (missing.empty()) return;
  refuse("{}, which hardware '{}' was built without; build new hardware, with `all_units` to suit any model",
         fmt::join(missing, " and "), hardware.name);
}

}  // namespace nngen
