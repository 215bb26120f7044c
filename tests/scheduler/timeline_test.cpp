#include "scheduler/timeline.h"

#include <gtest/gtest.h>

#include <boost/range/iterator_range.hpp>

#include "scheduler/tasks.h"
#include "tests/scheduler/small_kernels.h"

namespace nngen::testing {
namespace {

// A token takes 22 cycles on top of the DRAM's latency, and three reads come before the first command.
constexpr double read_delay = 40 + 22, write_delay = 20 + 22, first_start = 3 * read_delay;

using CycleSpans = std::vector<std::pair<double, double>>;

CycleSpans spans_of(const Schedule& schedule, const std::vector<Task>& tasks, const Hardware& hardware,
                    bool overlap = true) {
  CycleSpans spans;
  for (const TaskTime& time :
       estimate_timeline(schedule, tasks, find_dependencies(tasks, overlap), hardware, round_dram))
    spans.emplace_back(time.start - first_start, time.end - first_start);
  return spans;
}

// Of transfers that have nothing to do with one another.
CycleSpans transfer_spans(const std::vector<std::pair<Queue, int64_t>>& transfers, int axi_width = 128) {
  std::vector<Task> tasks;
  tasks.reserve(transfers.size());
  for (const auto& [queue, bytes] : transfers) tasks.push_back({queue, 0, Transfer{.stripes = {0, bytes}}});
  Hardware hardware = round_hardware();
  hardware.axi_width = axi_width;
  return spans_of({}, tasks, hardware);
}

TEST(Timeline, AQueueStartsItsNextTransferWhileTheLastIsInFlight) {
  EXPECT_EQ(transfer_spans({{load_queue, 1024}, {load_queue, 512}}),
            (CycleSpans{{0, 64 + read_delay}, {64, 96 + read_delay}}));
}

TEST(Timeline, QueuesShareTheBus) {
  // Both go at half speed until the shorter has moved its 512 bytes.
  EXPECT_EQ(transfer_spans({{load_queue, 1024}, {store_queue, 512}}),
            (CycleSpans{{0, 96 + read_delay}, {0, 64 + write_delay}}));
  // A port of 32 bits takes a quarter of the bandwidth each way.
  EXPECT_EQ(transfer_spans({{load_queue, 1024}, {store_queue, 512}}, 32),
            (CycleSpans{{0, 256 + read_delay}, {0, 128 + write_delay}}));
}

CycleSpans one_tile_spans(const Hardware& hardware) {
  const KernelGraph graph = pointwise_kernel(16, 16, 32);
  Schedule schedule = make_schedule(graph, hardware, round_dram, {});
  schedule.tilings[0] = {tiling_with(round_tilings(graph, hardware), {1, 32, 16, 16}), {1, 0, 1}};
  return spans_of(schedule, list_tasks(schedule, hardware).tasks, hardware);
}

TEST(Timeline, OfOneTile) {
  const double loaded = 64 + read_delay, computed = loaded + 2 * 8 * 4 + command_cycles;
  EXPECT_EQ(one_tile_spans(round_hardware()), (CycleSpans{{0, 32 + read_delay},  // 256 bytes of input, beside
                                                          {0, 32 + read_delay},  // 256 of channel scales.
                                                          {32, loaded},          // 512 of weights.
                                                          {loaded, computed},
                                                          {computed, computed + 32 + write_delay}}));
}

TEST(Timeline, ResultsInTheInputsBankTakeItsPort) {
  // The array reads in 2 cycles of 4, so half of the 64 vectors of results meet a read.
  const auto [start, end] = one_tile_spans(round_hardware(1)).at(3);
  EXPECT_EQ(end - start, 2 * 8 * 4 + command_cycles + 32);
}

TEST(Timeline, OfManyTilesKeepsOrderDependenciesAndBandwidth) {
  const Hardware hardware = round_hardware();
  const Schedule schedule = make_schedule(window_kernel(24, 24, 40), hardware, round_dram, {});
  const std::vector<Task> tasks = list_tasks(schedule, hardware).tasks;
  ASSERT_GT(tasks.size(), 50);
  const Dependencies dependencies = find_dependencies(tasks, true);
  const std::vector<TaskTime> times = estimate_timeline(schedule, tasks, dependencies, hardware, round_dram);
  constexpr double rounding = 0.01;
  std::array<double, queue_count> free_at{};
  double bus = 0;
  for (size_t task = 0; task < tasks.size(); ++task) {
    const TaskTime& time = times[task];
    for (const size_t earlier : boost::make_iterator_range(boost::adjacent_vertices(task, dependencies)))
      EXPECT_GE(time.start, times[earlier].end) << task;
    EXPECT_GE(time.start + rounding, free_at[tasks[task].queue]) << task;
    free_at[tasks[task].queue] = time.start + time.work;
    if (tasks[task].queue == compute_queue) {
      EXPECT_NEAR(time.end - time.start, time.work, rounding) << task;  // The bus never slows the array.
    }
    bus += time.bus;
  }
  const double frame = times.back().end - first_start;
  EXPECT_GT(frame, bus);
  EXPECT_GT(frame, 24 * 24 / 2 * 9 * 3 * 3);  // Pairs, taps, vectors of inputs, groups.
  EXPECT_LT(frame, spans_of(schedule, tasks, hardware, false).back().second);
}

}  // namespace
}  // namespace nngen::testing
