#include "scheduler/timeline.h"

#include <boost/range/iterator_range.hpp>
#include <deque>

#include "base/error.h"

namespace nngen {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double token_cycles = 22;  // Through the queue, the walker and the port, and back.
constexpr double least_transfer_cycles = 10;

// The share of `range`'s banks that `other` lies in too.
double shared_banks(const Interval& range, const Interval& other, const Hardware& hardware) {
  const int64_t bank = hardware.bank_bytes();
  const int64_t begin = std::max(range.begin, other.begin / bank * bank);
  const int64_t end = std::min(range.end, (other.end + bank - 1) / bank * bank);
  return std::max(0.0, static_cast<double>(end - begin) / static_cast<double>(range.size()));
}

double compute_cycles(const Schedule& schedule, const Task& task, const Hardware& hardware) {
  const Kernel& kernel = schedule.graph.kernels[task.kernel];
  const auto& compute = std::get<Compute>(task.work);
  const Walk walk = plan_walk(schedule.graph, kernel, compute.box.extent, hardware);
  auto cycles = static_cast<double>(walk.cycles());
  // A result or operand in the bank that the array is reading takes the port from it.
  const Interval& input = compute.ranges[input_stream];
  for (const Interval& other : {compute.ranges[operand_stream], compute.ranges[output_stream]}) {
    if (other.size() == 0) continue;
    const double busy = std::min(1.0, static_cast<double>(walk.taps) / static_cast<double>(walk.interval));
    cycles +=
        busy * walk.results() * shared_banks(input, other, hardware) * shared_banks(other, input, hardware);
  }
  return cycles;
}

class TimelineEstimator {
 public:
  TimelineEstimator(std::vector<TaskTime> times, const std::vector<Task>& tasks,
                    const Dependencies& dependencies, const DramTiming& dram)
      : times_(std::move(times)),
        dependencies_(dependencies),
        now_(3.0 * (dram.read_latency + token_cycles)) {
    for (int index = 0; index < tasks.size(); ++index) queues_[tasks[index].queue].waiting.push_back(index);
    queues_[constants_queue].latency = queues_[load_queue].latency = dram.read_latency + token_cycles;
    queues_[store_queue].latency = dram.write_latency + token_cycles;
  }

  std::vector<TaskTime> run() && {
    while (std::ranges::any_of(queues_, [](const QueueState& queue) { return !queue.waiting.empty(); }))
      advance();
    return std::move(times_);
  }

 private:
  struct QueueState {
    std::deque<int> waiting;
    bool running = false;
    double left = 0;
    double latency = 0;
  };

  double ready_time(int task) const {
    double ready = 0;
    for (const size_t earlier : boost::make_iterator_range(boost::adjacent_vertices(task, dependencies_))) {
      ready = std::max(ready, times_[earlier].end);
    }
    return ready;
  }

  // Starts what can start, and moves on to the next moment at which anything starts or ends.
  void advance() {
    double next = never;
    double demand = 0, read_demand = 0;
    for (QueueState& queue : queues_) {
      if (queue.waiting.empty()) continue;
      TaskTime& time = times_[queue.waiting.front()];
      const double ready = queue.running ? now_ : ready_time(queue.waiting.front());
      if (ready > now_) {
        next = std::min(next, ready);
        continue;
      }
      if (!queue.running) {
        queue.running = true;
        queue.left = time.work;
        time.start = now_;
      }
      demand += time.bus / time.work;
      read_demand += time.read_beats / time.work;
    }
    const auto slowdown = [&](const QueueState& queue) {
      const TaskTime& time = times_[queue.waiting.front()];
      return std::max({1.0, time.bus > 0 ? demand : 0, time.read_beats > 0 ? read_demand : 0});
    };
    for (const QueueState& queue : queues_) {
      if (queue.running) next = std::min(next, now_ + queue.left * slowdown(queue));
    }
    ensure(next < never, "the tasks wait for one another");
    for (QueueState& queue : queues_) {
      if (!queue.running) continue;
      queue.left -= (next - now_) / slowdown(queue);
      if (queue.left > 1e-3) continue;
      times_[queue.waiting.front()].end = next + queue.latency;
      queue.waiting.pop_front();
      queue.running = false;
    }
    now_ = next;
  }

  std::vector<TaskTime> times_;
  const Dependencies& dependencies_;
  std::array<QueueState, queue_count> queues_;
  double now_;  // Begins after the header and the first commands have come.
};

}  // namespace

std::vector<TaskTime> estimate_timeline(const Schedule& schedule, const std::vector<Task>& tasks,
                                        const Dependencies& dependencies, const Hardware& hardware,
                                        const DramTiming& dram) {
  std::vector<TaskTime> times;
  times.reserve(tasks.size());
  for (const Task& task : tasks) {
    TaskTime time{.end = never};
    if (const auto* transfer = std::get_if<Transfer>(&task.work)) {
      const TransferTime cost =
          transfer_time(transfer->stripes, task.queue == store_queue, hardware, dram, transfer->ports());
      time.work = std::max(cost.alone, least_transfer_cycles);
      time.bus = cost.bus;
      time.read_beats = cost.read_beats;
    } else if (std::holds_alternative<CallToHost>(task.work)) {
      time.work = least_transfer_cycles;  // The host's own time is no part of the estimate.
    } else {
      time.work = compute_cycles(schedule, task, hardware);
    }
    times.push_back(time);
  }
  return TimelineEstimator(std::move(times), tasks, dependencies, dram).run();
}

}  // namespace nngen
