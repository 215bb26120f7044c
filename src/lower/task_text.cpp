#include "lower/task_text.h"

#include <fmt/format.h>

#include <boost/range/iterator_range.hpp>

#include "base/overloaded.h"
#include "graph/kind_names.h"
#include "lower/command_lists.h"
#include "scheduler/kernel_text.h"

namespace nngen {
namespace {

std::string transfer_work_text(const Transfer& transfer, bool stores) {
  constexpr std::array targets = {"banks", "weights",       "lane weights", "channels",
                                  "table", "slice weights", "levels",       "packed weights"};
  const Stripes& stripes = transfer.stripes;
  std::string in_dram = transfer.block >= 0 ? fmt::format("block {}", transfer.block)
                                            : fmt::format("buffer {}", transfer.buffer);
  in_dram += fmt::format(" at {}", stripes.offset);
  if (transfer.second_offset) in_dram += fmt::format(" and {}", *transfer.second_offset);
  const std::string on_chip =
      fmt::format("{} at {}", name_in(targets, transfer.target), transfer.chip_address);
  std::string text = fmt::format("{} bytes", stripes.length);
  for (const TransferLoop& loop : stripes.loops)
    text += fmt::format(" x {} every {}", loop.count, loop.stride);
  return fmt::format("{}, {} -> {}", text, stores ? on_chip : in_dram, stores ? in_dram : on_chip);
}

std::string compute_work_text(const Compute& compute, const Kernel& kernel) {
  const Box& box = compute.box;
  std::string text = "walk";
  for (size_t axis = 0; axis < kernel.axes.size(); ++axis) {
    if (box.extent[axis] == kernel.axes[axis].size) continue;
    text += fmt::format(" {}={}..{}", axis_label(kernel, axis), box.start[axis],
                        box.start[axis] + box.extent[axis] - 1);
  }
  if (text == "walk") text += " all";
  if (compute.reads_partial) text += ", reads partial sums";
  if (compute.writes_partial) text += ", writes partial sums";
  return text;
}

}  // namespace

std::string task_list_text(const KernelGraph& graph, const std::vector<Task>& tasks,
                           const Dependencies& dependencies, const std::vector<TaskTime>& times) {
  std::array<int, queue_count> counts{};
  std::vector<int> numbers;
  const auto label = [&](size_t index) {
    return fmt::format("{} {}", queue_names[tasks[index].queue], numbers[index]);
  };
  std::string text;
  for (size_t index = 0; index < tasks.size(); ++index) {
    const Task& task = tasks[index];
    numbers.push_back(++counts[task.queue]);
    if (index == 0 || tasks[index - 1].kernel != task.kernel) text += kernel_heading(graph, task.kernel);
    const Overloaded work_text{
        [&](const Transfer& transfer) { return transfer_work_text(transfer, task.queue == store_queue); },
        [&](const Compute& compute) { return compute_work_text(compute, graph.kernels[task.kernel]); },
        [](const CallToHost& call) { return fmt::format("call the host with opcode {}", call.opcode); }};
    text += fmt::format("  {}: cycles {:.0f}..{:.0f}, {}", label(index), times[index].start, times[index].end,
                        std::visit(work_text, task.work));
    for (const size_t earlier : boost::make_iterator_range(boost::adjacent_vertices(index, dependencies)))
      text += ", after " + label(earlier);
    text += '\n';
  }
  return text;
}

}  // namespace nngen
