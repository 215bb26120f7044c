#include "lower/sizing.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <span>

#include "base/error.h"
#include "base/parallel.h"
#include "graph/weight_forms.h"
#include "hardware/resources.h"
#include "lower/banding.h"
#include "lower/designs_within.h"
#include "scheduler/assign.h"
#include "scheduler/tasks.h"
#include "scheduler/timeline.h"
#include "scheduler/walk.h"

namespace nngen {
namespace {

constexpr int general_address_registers = 16;
constexpr double class_width = 1.001;  // Designs whose cycles differ by less may count as equally fast.
// The scheduler's quick cost picks the designs whose tasks are played through. Both are multiples of the
// least.
constexpr double contending = 1.04;
constexpr double hopeless = 1.1;  // Fewer banks are then not tried.
constexpr int64_t cost_of_playing = 1'000'000;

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

struct Assigned {
  KernelGraph graph;
  double array_cycles = 0, macs = 0;
};

struct Candidate {
  Hardware hardware;
  std::shared_ptr<const Assigned> kernels;
  MemoryPlan plan;
  Resources resources = estimate_resources(hardware);
  Sized sized;  // Once it is played.
};

bool needs_no_more(const Candidate& a, const Candidate& b) {
  return a.resources.dsp <= b.resources.dsp && a.resources.bram36 <= b.resources.bram36 &&
         a.resources.uram <= b.resources.uram && a.resources.lut <= b.resources.lut &&
         a.sized.schedule.temporaries_bytes <= b.sized.schedule.temporaries_bytes;
}

double array_cycles(const KernelGraph& graph, const Hardware& hardware) {
  double cycles = 0;
  for (const Kernel& kernel : graph.kernels)
    cycles += static_cast<double>(untiled_cycles(graph, kernel, hardware));
  return cycles;
}

class Sizer {
 public:
  Sizer(const IntegerGraph& graph, const Board& board, const LoweringOptions& options)
      : graph_(graph),
        dram_(board.dram),
        options_(options),
        catalogue_(board.dram, options.optimisations.overlap) {}

  void consider(const Family& family) {
    const Hardware& largest = family.front();
    if (std::ranges::count(considered_, largest) > 0 ||
        macs_ / (largest.pixels * largest.lanes * largest.outputs) > bar())
      return;
    considered_.push_back(largest);
    for (const Hardware& hardware : family) {
      try {
        const std::shared_ptr<const Assigned> kernels = assigned(hardware);
        macs_ = kernels->macs;
        if (kernels->array_cycles > bar()) return;
        MemoryPlan plan = plan_memories(kernels->graph, hardware, catalogue_, options_.optimisations);
        const double cost = plan.cycles();
        if (cost > hopeless * bar()) return;
        least_cost_ = std::min(least_cost_, cost);
        candidates_.push_back({hardware, kernels, std::move(plan)});
        std::erase_if(candidates_,
                      [&](const Candidate& each) { return each.plan.cycles() > contending * bar(); });
      } catch (const InputError&) {
        if (!refusal_) refusal_ = std::current_exception();
        return;
      }
    }
  }

  // A design counts only if no smaller one is of its class. That does not depend on the budget, so the
  // fastest of those that count can only get faster as the budget grows.
  Sized result() && {
    if (candidates_.empty()) std::rethrow_exception(refusal_);
    in_parallel(std::ssize(candidates_), cost_of_playing, [&](int64_t first, int64_t last) {
      for (Candidate& each : std::span(candidates_).subspan(first, last - first))
        each.sized =
            played(each.hardware, {std::move(each.plan), each.kernels->graph}, dram_, options_.optimisations);
    });
    std::ranges::stable_sort(candidates_, {}, [](const Candidate& each) {
      return std::pair(each.sized.cycles, each.resources.uram);
    });
    const auto counts = [&](const Candidate& candidate) {
      return std::ranges::none_of(candidates_, [&](const Candidate& other) {
        return speed_class(other) <= speed_class(candidate) && needs_no_more(other, candidate) &&
               !needs_no_more(candidate, other);
      });
    };
    return std::move(std::ranges::find_if(candidates_, counts)->sized);
  }

 private:
  // The designs of one array come together, so only the latest kernels are kept.
  std::shared_ptr<const Assigned> assigned(const Hardware& hardware) {
    const Hardware key = kernels_depend_on_rams(graph_) ? hardware : with_least_rams(hardware);
    if (latest_ && key == latest_key_) return latest_;
    Assigned made{assign_kernels(graph_, hardware, options_.optimisations)};
    made.array_cycles = array_cycles(made.graph, hardware);
    for (const Kernel& kernel : made.graph.kernels)
      made.macs += static_cast<double>(kernel.macs) * kernel.layer_share;
    latest_key_ = key;
    return latest_ = std::make_shared<const Assigned>(std::move(made));
  }

  double bar() const { return std::max<double>(least_cost_, options_.fast_enough); }

  double speed_class(const Candidate& candidate) const {
    return candidate.sized.cycles <= options_.fast_enough
               ? 0
               : std::ceil(std::log(candidate.sized.cycles) / std::log(class_width));
  }

  const IntegerGraph& graph_;
  const DramTiming& dram_;
  const LoweringOptions& options_;
  TilingCatalogue catalogue_;
  std::vector<Hardware> considered_;
  Hardware latest_key_;
  std::shared_ptr<const Assigned> latest_;
  double macs_ = 0;
  std::vector<Candidate> candidates_;
  double least_cost_ = std::numeric_limits<double>::infinity();
  std::exception_ptr refusal_;  // Of the largest design that could not run the graph.
};

// Packing is built down to the fewest bits that still take a share off the weights' bytes.
void add_packing(Hardware& hardware, const IntegerGraph& graph) {
  constexpr double least_share = 0.02;
  std::map<int, double> weights_by_bits;
  double bits = 0, with_offsets = 0;
  for (const Layer& layer : graph.layers) {
    const auto* conv = std::get_if<IntegerConv>(&layer.op);
    if (conv == nullptr) continue;
    const bool packs = !conv->weight_levels.empty() && (conv->groups == 1 || conv->weights->shape[1] > 1);
    const int width = packs ? bits_for_levels(conv->weight_levels.size()) : conv->weight_bits;
    const auto count = static_cast<double>(conv->weights->data.size());
    for (const int fewest : {4, 2, 1}) weights_by_bits[fewest] += width <= fewest ? count : 0;
    with_offsets += packs && !conv->weight_offsets.empty() ? count : 0;
    bits += count * width;
  }
  for (const int fewest : {4, 2, 1}) {
    if (weights_by_bits[fewest] * fewest > least_share * bits) hardware.weight_bits = fewest;
  }
  hardware.weight_offsets = 4 * with_offsets > least_share * bits;
}

// Those that hold the weights in the bits that `base` asks for. Failing that, any that fit.
std::vector<Family> packing_designs(Hardware& base, const Board& board,
                                    const std::optional<ArrayShape>& array) {
  while (true) {
    std::vector<Family> families = designs_within(base, board, array);
    if (!families.empty() || base.weight_bits == 8) return families;
    base.weight_bits *= 2;
    base.weight_offsets = base.weight_offsets && base.weight_bits < 8;
  }
}

Hardware hardware_without_sizes(const IntegerGraph& graph, const Board& board,
                                const LoweringOptions& options) {
  const bool all_units = options.all_units;
  Hardware base{
      .dsp_kind = board.dsp_kind, .axi_width = board.axi_width, .double_clock = options.double_clock};
  base.axi_ports = options.axi_ports;
  if (options.optimisations.pack_weights && !all_units) add_packing(base, graph);
  base.row_operations = all_units;
  base.host_calls = all_units || !graph.calls.empty();
  const int registers = static_cast<int>(graph.inputs.size() + graph.outputs.size()) + 2;
  base.spare_registers = all_units ? std::max(general_address_registers - registers, 0) : 0;
  base.default_addresses.resize(registers + base.spare_registers);
  for (const auto& unit : unit_fields) {
    const auto needs_it = [&](const Layer& layer) { return units_needed(layer).*unit.second; };
    base.units.*unit.second = all_units || std::ranges::any_of(graph.layers, needs_it);
  }
  return base;
}

using OptionalUnit = bool Hardware::*;

// Those that take a share off the array's cycles in the largest design.
std::vector<OptionalUnit> paying_units(const IntegerGraph& graph, const Hardware& largest,
                                       const Optimisations& optimisations) {
  constexpr double least_gain = 1.01;
  const auto cycles_on = [&](const Hardware& hardware) {
    return array_cycles(assign_kernels(graph, hardware, optimisations), hardware);
  };
  std::vector<OptionalUnit> units;
  try {
    const double plain = cycles_on(largest);
    for (const OptionalUnit unit : optional_units) {
      Hardware with_unit = largest;
      with_unit.*unit = true;
      with_unit = without_idle_units(with_unit);
      if (with_unit != largest && plain > least_gain * cycles_on(with_unit)) units.push_back(unit);
    }
  } catch (const InputError&) {
    return {};  // The designs without them will say why.
  }
  return units;
}

// With all of the units, and with all but one, in case that one is too dear for what it gives.
std::vector<Hardware> unit_choices(Hardware base, const std::vector<OptionalUnit>& units) {
  for (const OptionalUnit unit : units) base.*unit = true;
  std::vector<Hardware> choices(units.size() + 1, base);
  for (size_t index = 0; index < units.size(); ++index) choices[index + 1].*units[index] = false;
  return choices;
}

// Bands come after sizing, but fewer of them copy fewer rows. So where those copies count, more banks may
// pay.
Sized in_bands(Sized plain, const IntegerGraph& graph, const Board& board, const LoweringOptions& options) {
  constexpr double least_gain = 1.002, least_copying = 1.005;
  const double without_bands = array_cycles(plain.schedule.graph, plain.hardware);
  Sized sized = with_bands(std::move(plain), graph, board.dram, options.optimisations);
  const Hardware roomy = with_most_banks(sized.hardware, board.budget);
  if (roomy.banks <= sized.hardware.banks ||
      array_cycles(sized.schedule.graph, sized.hardware) < least_copying * without_bands)
    return sized;
  Sized larger = schedule_for(graph, roomy, board.dram, options.optimisations);
  const bool pays = sized.cycles > std::max<double>(least_gain * larger.cycles, options.fast_enough);
  return std::move(pays ? larger : sized);
}

}  // namespace

Sized played(const Hardware& hardware, Schedule schedule, const DramTiming& dram,
             const Optimisations& optimisations) {
  const TaskList list = list_tasks(schedule, hardware);
  const Dependencies dependencies = find_dependencies(list.tasks, optimisations.overlap);
  double cycles = 0;
  for (const TaskTime& time : estimate_timeline(schedule, list.tasks, dependencies, hardware, dram))
    cycles = std::max(cycles, time.end);
  return {hardware, std::move(schedule), std::llround(cycles)};
}

Sized schedule_for(const IntegerGraph& graph, const Hardware& hardware, const DramTiming& dram,
                   const Optimisations& optimisations) {
  Schedule plain =
      make_schedule(assign_kernels(graph, hardware, optimisations), hardware, dram, optimisations);
  return with_bands(played(hardware, std::move(plain), dram, optimisations), graph, dram, optimisations);
}

Sized size_hardware(const IntegerGraph& graph, const Board& board, const LoweringOptions& options) {
  Hardware base = hardware_without_sizes(graph, board, options);
  if (options.all_units) {
    const Hardware hardware = general_design(base, board, options.array);
    return schedule_for(graph, hardware, board.dram, options.optimisations);
  }
  Sizer sizer(graph, board, options);
  const std::vector<Family> plain = packing_designs(base, board, options.array);
  if (plain.empty()) refuse_board(base, board, options.array);
  for (const Hardware& choice :
       unit_choices(base, paying_units(graph, plain.front().front(), options.optimisations))) {
    for (const Family& family : designs_within(choice, board, options.array)) sizer.consider(family);
  }
  for (const Family& family : plain) sizer.consider(family);
  return in_bands(std::move(sizer).result(), graph, board, options);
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
  if (!graph.calls.empty() && !hardware.host_calls)
    missing.emplace_back("a host part in mid-frame needs the unit 'host_calls'");
  if (missing.empty()) return;
  refuse("{}, which hardware '{}' was built without; build new hardware, with `all_units` to suit any model",
         fmt::join(missing, " and "), hardware.name);
}

}  // namespace nngen
