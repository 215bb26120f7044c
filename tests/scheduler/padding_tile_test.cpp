#include <gmock/gmock.h>

#include "scheduler/assign.h"
#include "scheduler/tasks.h"
#include "scheduler/timeline.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"

namespace nngen::testing {
namespace {

// For each tile that is all padding, the share of its results that are estimated to take a port from the
// array.
std::vector<double> clashes_in_padding(int banks, bool residual) {
  Network net;
  const Window window{.kernel = {1, 1}, .pad_begin = {40, 0}, .pad_end = {40, 0}};
  const ValueId padded =
      net.node(Conv{window}, {net.input({1, 8, 2, 8}), net.constant({4, 8, 1, 1}), net.constant({4})});
  const IntegerGraph graph =
      quantized(net.with_outputs({residual ? net.add(padded, net.input({1, 4, 82, 8})) : padded}));
  Hardware hardware = cramped_hardware();
  hardware.banks = banks;
  const Schedule schedule = make_schedule(assign_kernels(graph, hardware, {}), hardware, ultra96_dram(), {});
  const std::vector<Task> tasks = list_tasks(schedule, hardware).tasks;
  const std::vector<TaskTime> times =
      estimate_timeline(schedule, tasks, find_dependencies(tasks, true), hardware, ultra96_dram());

  std::vector<double> clashes;
  for (size_t index = 0; index < tasks.size(); ++index) {
    const Kernel& kernel = schedule.graph.kernels[tasks[index].kernel];
    const auto* compute = std::get_if<Compute>(&tasks[index].work);
    if (compute == nullptr || track_range(kernel, 1, compute->box).count > 0) continue;
    const Walk walk = plan_walk(schedule.graph, kernel, compute->box.extent, hardware);
    clashes.push_back((times[index].work - walk.cycles()) / walk.results());
  }
  return clashes;
}

auto some_and_all_are(double value) {
  return ::testing::AllOf(::testing::Not(::testing::IsEmpty()), ::testing::Each(value));
}

// The array reads in every second cycle, so each other stream meets it half of the time.
TEST(PaddingTile, ResultsAndOperandsInTheInputsBankDelayTheArray) {
  EXPECT_THAT(clashes_in_padding(1, false), some_and_all_are(0.5));
  EXPECT_THAT(clashes_in_padding(1, true), some_and_all_are(1));
}

TEST(PaddingTile, StreamsInOtherBanksDoNot) { EXPECT_THAT(clashes_in_padding(8, true), some_and_all_are(0)); }

}  // namespace
}  // namespace nngen::testing
