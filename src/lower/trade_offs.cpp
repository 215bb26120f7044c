#include "lower/trade_offs.h"

#include <future>

#include "base/error.h"
#include "hardware/resources.h"
#include "lower/designs_within.h"

namespace nngen {
namespace {

constexpr double bram_ratio = 0.7;

// Ever less block RAM, until the array no longer fits.
std::vector<TradeOff> designs_with(const ArrayShape& array, const IntegerGraph& graph, Board board,
                                   LoweringOptions options) {
  std::vector<TradeOff> points;
  options.array = array;
  try {
    for (int most = static_cast<int>(board.budget.bram36);;
         most = static_cast<int>(points.back().resources.bram36 * bram_ratio)) {
      board.budget.bram36 = most;
      const Lowered compiled = size_and_lower(graph, board, options);
      points.push_back({array, most, estimate_resources(compiled.hardware), compiled.program.estimated_cycles,
                        options.double_clock});
    }
  } catch (const InputError&) {
    return points;
  }
}

bool is_as_good(const TradeOff& a, const TradeOff& b) {
  return a.estimated_cycles <= b.estimated_cycles && a.resources.dsp <= b.resources.dsp &&
         a.resources.bram36 <= b.resources.bram36 && a.resources.uram <= b.resources.uram;
}

}  // namespace

std::string options_of(const TradeOff& point) {
  return fmt::format("--array {} --max-bram {}{}", point.array.text(), point.max_bram36,
                     point.double_clock ? " --double-clock" : "");
}

std::vector<TradeOff> pareto_designs(const IntegerGraph& graph, const Board& board,
                                     const LoweringOptions& options, const Progress& progress) {
  std::vector<std::future<std::vector<TradeOff>>> jobs;
  const std::vector<ArrayShape> arrays = usual_arrays(options.double_clock);
  jobs.reserve(arrays.size());
  for (const ArrayShape& array : arrays)
    jobs.push_back(std::async(std::launch::async, designs_with, array, std::cref(graph), board, options));
  std::vector<TradeOff> all, best;
  for (size_t job = 0; job < jobs.size(); ++job) {
    if (progress) progress("trying designs", static_cast<double>(job) / jobs.size());
    for (const TradeOff& point : jobs[job].get()) all.push_back(point);
  }
  std::ranges::stable_sort(all, {}, [](const TradeOff& point) {
    return std::tuple(point.estimated_cycles, point.resources.dsp, point.resources.bram36,
                      point.resources.uram);
  });
  for (const TradeOff& point : all) {
    if (std::ranges::none_of(best, [&](const TradeOff& better) { return is_as_good(better, point); }))
      best.push_back(point);
  }
  return best;
}

}  // namespace nngen
