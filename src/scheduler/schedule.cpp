#include "scheduler/schedule.h"

#include "base/error.h"
#include "base/integers.h"
#include "ramplan/temporaries.h"
#include "scheduler/shared_constants.h"

namespace nngen {
namespace {

class Scheduler {
 public:
  Scheduler(const KernelGraph& graph, const Hardware& hardware, TilingCatalogue& catalogue,
            const Optimisations& optimisations)
      : graph_(graph), hardware_(hardware), optimisations_(optimisations) {
    plan_.buffers.resize(graph_.buffers.size());
    plan_.banks = Occupancy(graph_.kernels.size());
    const std::vector<double> shares = weight_shares_to_load(graph_, hardware);
    for (size_t index = 0; index < shares.size(); ++index)
      menus_.push_back(&catalogue.menu(graph_, graph_.kernels[index], hardware, shares[index]));
  }

  MemoryPlan run() && {
    find_live_ranges();
    for (int64_t index = 0; index < menus_.size(); ++index) {
      plan_.tilings.push_back(best_tiling(index, plan_.banks.at(index)));
      if (plan_.tilings.back().fits()) continue;
      refuse(
          "the smallest tile of '{}' does not fit {} bytes of activation RAM; use a board with more block "
          "RAM, or "
          "cut the model before it with `outputs`",
          graph_.kernels[index].name, hardware_.activation_bytes());
    }
    if (optimisations_.keep_on_chip) {
      for (const int buffer : chip_candidates()) try_on_chip(buffer);
    }
    place_in_dram();
    return std::move(plan_);
  }

 private:
  void find_live_ranges() {
    for (int64_t index = 0; index < graph_.kernels.size(); ++index) {
      const Kernel& kernel = graph_.kernels[index];
      for (const int buffer : {kernel.access[0].buffer, kernel.access[1].buffer, kernel.access[2].buffer,
                               kernel.weight_buffer}) {
        if (buffer < 0) continue;
        Interval& live = plan_.buffers[buffer].kernels;
        live = {live.size() == 0 ? index : live.begin, index + 1};
      }
    }
  }

  bool is_live_temporary(int buffer) const {
    return graph_.buffers[buffer].kind == Buffer::Kind::temporary && plan_.buffers[buffer].kernels.size() > 0;
  }

  // Short-lived buffers first: they save as much traffic as others, and hold the banks least.
  std::vector<int> chip_candidates() const {
    std::vector<int> candidates;
    for (int buffer = 0; buffer < plan_.buffers.size(); ++buffer) {
      if (is_live_temporary(buffer) && !graph_.buffers[buffer].holds_weights) candidates.push_back(buffer);
    }
    std::ranges::stable_sort(candidates, {}, [&](int buffer) {
      const Interval& live = plan_.buffers[buffer].kernels;
      return std::pair(live.size(), live.begin);
    });
    return candidates;
  }

  TilingChoice best_tiling(int64_t index, const Intervals& taken) const {
    const Kernel& kernel = graph_.kernels[index];
    Residents residents;
    for (const Stream stream : all_streams) {
      const int buffer = kernel.access[stream].buffer;
      if (buffer < 0 || !plan_.buffers[buffer].on_chip) continue;
      const int64_t address = plan_.buffers[buffer].address;
      residents[stream] = Interval{address, address + graph_.buffers[buffer].bytes()};
    }
    return menus_[index]->choose(residents, SlotSpace(taken, hardware_), hardware_);
  }

  // Keeps the buffer on chip if the kernels that it spans are then no slower together.
  void try_on_chip(int buffer) {
    BufferPlan& plan = plan_.buffers[buffer];
    const Intervals taken = plan_.banks.during(plan.kernels);
    const auto place = [&](int64_t grain) {
      return place_near_an_end(taken, hardware_.activation_bytes(), grain, graph_.buffers[buffer].bytes());
    };
    std::optional<Interval> range = place(hardware_.bank_bytes());
    if (!range) range = place(word_bytes);
    if (!range) return;

    plan.on_chip = true;
    plan.address = range->begin;
    std::vector<TilingChoice> choices;
    double saved = 0;
    for (int64_t index = plan.kernels.begin; index < plan.kernels.end; ++index) {
      Intervals with_buffer = plan_.banks.at(index);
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
      live.push_back({graph_.buffers[buffer].bytes(), plan_.buffers[buffer].kernels});
    }
    const Temporaries placed = place_temporaries(live, menus_.size());
    for (size_t index = 0; index < live.size(); ++index)
      plan_.buffers[indices[index]].address = placed.addresses[index];
    plan_.temporaries_bytes = placed.bytes;
  }

  const KernelGraph& graph_;
  const Hardware& hardware_;
  const Optimisations& optimisations_;
  std::vector<TilingMenu*> menus_;
  MemoryPlan plan_;
};

}  // namespace

double MemoryPlan::cycles() const {
  double total = 0;
  for (const TilingChoice& choice : tilings) total += choice.cycles;
  return total;
}

Schedule make_schedule(KernelGraph graph, const Hardware& hardware, const DramTiming& dram,
                       const Optimisations& optimisations) {
  TilingCatalogue catalogue(dram, optimisations.overlap);
  MemoryPlan plan = plan_memories(graph, hardware, catalogue, optimisations);
  return {std::move(plan), std::move(graph)};
}

MemoryPlan plan_memories(const KernelGraph& graph, const Hardware& hardware, TilingCatalogue& catalogue,
                         const Optimisations& optimisations) {
  return Scheduler(graph, hardware, catalogue, optimisations).run();
}

}  // namespace nngen
