#include "api/speed_options.h"

#include <future>

#include "api/stage_options.h"
#include "base/error.h"
#include "lower/sizing.h"

namespace nngen {
namespace {

struct OptionChange {
  SpeedOption named;
  Options options;
};

// The smallest built-in board with more DSPs.
std::optional<Board> next_board(const Board& board) {
  std::optional<Board> next;
  for (const Board& other : built_in_boards()) {
    if (other.budget.dsp > board.budget.dsp && (!next || other.capacity.dsp < next->capacity.dsp))
      next = other;
  }
  return next;
}

Options with_doubled_clock(Options options) {
  options.double_clock = true;
  if (auto& array = options.array; array && (*array)[2] < max_slices * (*array)[1]) (*array)[2] *= 2;
  return options;
}

std::vector<OptionChange> option_changes(const Options& options) {
  std::vector<OptionChange> changes;
  const auto leave_out = [&]<typename Value>(const char* name, Value Options::*field) {
    if (options.*field == Value()) return;
    changes.push_back({{.name = name, .left_out = true}, options});
    changes.back().options.*field = Value();
  };
  leave_out("hardware", &Options::hardware);
  if (!options.hardware.empty()) return changes;  // It settles all the rest.
  leave_out("array", &Options::array);
  leave_out("max_bram", &Options::max_bram);
  leave_out("axi_width", &Options::axi_width);
  leave_out("fast_enough", &Options::fast_enough);
  leave_out("all_units", &Options::all_units);
  leave_out("disable", &Options::disable);
  const Board board = chosen_board(options);
  if (!options.double_clock && double_clock_obstacle(board).empty())
    changes.push_back({{.name = "double_clock"}, with_doubled_clock(options)});
  if (options.axi_ports.value_or(1) == 1 && board.dram.two_port_bytes_per_cycle > 0) {
    changes.push_back({{.name = "axi_ports", .value = "2"}, options});
    changes.back().options.axi_ports = 2;
  }
  if (const std::optional<Board> next = next_board(board)) {
    changes.push_back({{.name = "board", .value = next->name}, options});
    changes.back().options.board = next->name;
  }
  return changes;
}

std::pair<SpeedOption, ArrayShape> estimated(const IntegerGraph& graph, OptionChange change) {
  const Board board = chosen_target(change.options).board;
  const LoweringOptions lowering = lowering_options(change.options);
  const Sized sized = size_hardware(graph, board, lowering);
  change.named.estimated_cycles = sized.cycles;
  change.named.clock_mhz = board.clock_mhz;
  return {change.named, sized.hardware.array()};
}

}  // namespace

OtherDesigns size_other_designs(const IntegerGraph& graph, const Options& options) {
  std::vector<std::future<std::pair<SpeedOption, ArrayShape>>> estimates;
  for (const OptionChange& change : option_changes(options))
    estimates.push_back(std::async(std::launch::async, estimated, std::cref(graph), change));
  OtherDesigns designs;
  for (auto& estimate : estimates) {
    try {
      const auto [named, array] = estimate.get();
      designs.tried.push_back(named);
      if (named.name == "double_clock") designs.doubled = {array.text(), named.estimated_cycles};
    } catch (const InputError&) {
      continue;  // No such design fits.
    }
  }
  return designs;
}

std::vector<SpeedOption> best_speed_options(std::vector<SpeedOption> tried, const CompiledDesign& design,
                                            const BuildRecord& record) {
  constexpr size_t most_options = 3;
  if (record.widening)
    tried.push_back({"precision", "int8", false, record.widening->unwidened_cycles, design.board.clock_mhz});
  const auto gain = [&](const SpeedOption& option) { return speedup(design, option); };
  std::erase_if(tried, [&](const SpeedOption& option) { return gain(option) < least_speedup; });
  std::ranges::stable_sort(tried, std::greater(), gain);
  tried.resize(std::min(tried.size(), most_options));
  return tried;
}

}  // namespace nngen
