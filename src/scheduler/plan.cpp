#include "scheduler/plan.h"

#include "base/error.h"
#include "base/integers.h"
#include "ramplan/temporaries.h"

namespace nngen {
namespace {

class Planner {
 public:
  Planner(KernelGraph graph, const Hardware& hardware, const DramTiming& dram,
          const Optimisations& optimisations)
      : plan_{std::move(graph)}, hardware_(hardware), optimisations_(optimisations) {
    plan_.buffers.resize(plan_.graph.buffers.size());
    plan_.banks = Occupancy(plan_.graph.kernels.size());
    for (const Kernel& kernel : plan_.graph.kernels) {
      tilings_.push_back(list_tilings(plan_.graph, kernel, hardware, dram));
    }
  }

  Plan run() && {
    find_live_ranges();
    for (int64_t index = 0; index < tilings_.size(); ++index) {
      plan_.tilings.push_back(best_tiling(index, plan_.banks.at(index)));
      if (plan_.tilings.back().fits()) continue;
      refuse(
          "the smallest tile of '{}' does not fit {} bytes of activation RAM; use a board with more block "
          "RAM, or "
          "cut the model before it with --outputs",
          plan_.graph.kernels[index].name, hardware_.activation_bytes());
    }
    if (optimisations_.keep_on_chip) {
      for (const int buffer : chip_candidates()) try_on_chip(buffer);
    }
    place_in_dram();
    return std::move(plan_);
  }

 private:
  void find_live_ranges() {
    for (int64_t index = 0; index < plan_.graph.kernels.size(); ++index) {
      const Kernel& kernel = plan_.graph.kernels[index];
      for (const int buffer : {kernel.access[0].buffer, kernel.access[1].buffer, kernel.access[2].buffer,
                               kernel.weight_buffer}) {
        if (buffer < 0) continue;
        Range& live = plan_.buffers[buffer].kernels;
        live = {live.size() == 0 ? index : live.begin, index + 1};
      }
    }
  }

  bool is_live_temporary(int buffer) const {
    return plan_.graph.buffers[buffer].kind == Buffer::Kind::temporary &&
           plan_.buffers[buffer].kernels.size() > 0;
  }

  // Short-lived buffers first: they save as much traffic as others, and hold the banks least.
  std::vector<int> chip_candidates() const {
    std::vector<int> candidates;
    for (int buffer = 0; buffer < plan_.buffers.size(); ++buffer) {
      if (is_live_temporary(buffer) && !plan_.graph.buffers[buffer].holds_weights)
        candidates.push_back(buffer);
    }
    std::ranges::stable_sort(candidates, {}, [&](int buffer) {
      const Range& live = plan_.buffers[buffer].kernels;
      return std::pair(live.size(), live.begin);
    });
    return candidates;
  }

  TilingChoice best_tiling(int64_t index, const std::vector<Range>& taken) const {
    const Kernel& kernel = plan_.graph.kernels[index];
    Residents residents;
    for (const Stream stream : all_streams) {
      const int buffer = kernel.access[stream].buffer;
      if (buffer < 0 || !plan_.buffers[buffer].on_chip) continue;
      const int64_t address = plan_.buffers[buffer].address;
      residents[stream] = Range{address, address + plan_.graph.buffers[buffer].bytes()};
    }
    return choose_tiling(tilings_[index], residents, SlotSpace(taken, hardware_), hardware_,
                         optimisations_.overlap);
  }

  // Keeps the buffer on chip if the kernels that it spans are then no slower together.
  void try_on_chip(int buffer) {
    BufferPlan& plan = plan_.buffers[buffer];
    const std::vector<Range> taken = plan_.banks.during(plan.kernels);
    const auto place = [&](int64_t grain) {
      return place_near_an_end(taken, hardware_.activation_bytes(), grain,
                               plan_.graph.buffers[buffer].bytes());
    };
    std::optional<Range> range = place(hardware_.bank_bytes());
    if (!range) range = place(word_bytes);
    if (!range) return;

    plan.on_chip = true;
    plan.address = range->begin;
    std::vector<TilingChoice> choices;
    double saved = 0;
    for (int64_t index = plan.kernels.begin; index < plan.kernels.end; ++index) {
      std::vector<Range> with_buffer = plan_.banks.at(index);
      with_buffer.push_back(*range);
      choices.push_back(best_tiling(index, with_buffer));
      saved += plan_.tilings[index].cycles - choices.back().cycles;
    }
    plan.on_chip = saved >= 0;
    if (!plan.on_chip) return;
    plan_.banks.take(plan.kernels, *range);
    std::ranges::move(choices, plan_.tilings.begin() + plan.kernels.begin);
  }

  void place_in_dram() {
    std::vector<int> indices;
    std::vector<LiveBuffer> live;
    for (int buffer = 0; buffer < plan_.buffers.size(); ++buffer) {
      if (!is_live_temporary(buffer) || plan_.buffers[buffer].on_chip) continue;
      indices.push_back(buffer);
      live.push_back({plan_.graph.buffers[buffer].bytes(), plan_.buffers[buffer].kernels});
    }
    const std::vector<int64_t> addresses = place_temporaries(live, tilings_.size());
    for (size_t index = 0; index < live.size(); ++index) {
      plan_.buffers[indices[index]].address = addresses[index];
      plan_.temporaries_bytes =
          std::max(plan_.temporaries_bytes, round_up(addresses[index] + live[index].bytes, region_alignment));
    }
  }

  Plan plan_;
  const Hardware& hardware_;
  const Optimisations& optimisations_;
  std::vector<std::vector<Tiling>> tilings_;
};

}  // namespace

double Plan::cycles() const {
  double total = 0;
  for (const TilingChoice& choice : tilings) total += choice.cycles;
  return total;
}

Plan make_plan(KernelGraph graph, const Hardware& hardware, const DramTiming& dram,
               const Optimisations& optimisations) {
  return Planner(std::move(graph), hardware, dram, optimisations).run();
}

}  // namespace nngen
