#include "scheduler/schedule.h"

#include "base/error.h"
#include "base/integers.h"
#include "ramplan/temporaries.h"
#include "scheduler/shared_constants.h"

namespace nngen {
namespace {

class Scheduler {
 public:
  Scheduler(KernelGraph graph, const Hardware& hardware, TilingCatalogue& catalogue,
            const Optimisations& optimisations)
      : schedule_{std::move(graph)}, hardware_(hardware), optimisations_(optimisations) {
    schedule_.buffers.resize(schedule_.graph.buffers.size());
    schedule_.banks = Occupancy(schedule_.graph.kernels.size());
    const std::vector<double> shares = weight_shares_to_load(schedule_.graph, hardware);
    for (size_t index = 0; index < shares.size(); ++index)
      menus_.push_back(
          &catalogue.menu(schedule_.graph, schedule_.graph.kernels[index], hardware, shares[index]));
  }

  Schedule run() && {
    find_live_ranges();
    for (int64_t index = 0; index < menus_.size(); ++index) {
      schedule_.tilings.push_back(best_tiling(index, schedule_.banks.at(index)));
      if (schedule_.tilings.back().fits()) continue;
      refuse(
          "the smallest tile of '{}' does not fit {} bytes of activation RAM; use a board with more block "
          "RAM, or "
          "cut the model before it with `outputs`",
          schedule_.graph.kernels[index].name, hardware_.activation_bytes());
    }
    if (optimisations_.keep_on_chip) {
      for (const int buffer : chip_candidates()) try_on_chip(buffer);
    }
    place_in_dram();
    return std::move(schedule_);
  }

 private:
  void find_live_ranges() {
    for (int64_t index = 0; index < schedule_.graph.kernels.size(); ++index) {
      const Kernel& kernel = schedule_.graph.kernels[index];
      for (const int buffer : {kernel.access[0].buffer, kernel.access[1].buffer, kernel.access[2].buffer,
                               kernel.weight_buffer}) {
        if (buffer < 0) continue;
        Interval& live = schedule_.buffers[buffer].kernels;
        live = {live.size() == 0 ? index : live.begin, index + 1};
      }
    }
  }

  bool is_live_temporary(int buffer) const {
    return schedule_.graph.buffers[buffer].kind == Buffer::Kind::temporary &&
           schedule_.buffers[buffer].kernels.size() > 0;
  }

  // Short-lived buffers first: they save as much traffic as others, and hold the banks least.
  std::vector<int> chip_candidates() const {
    std::vector<int> candidates;
    for (int buffer = 0; buffer < schedule_.buffers.size(); ++buffer) {
      if (is_live_temporary(buffer) && !schedule_.graph.buffers[buffer].holds_weights)
        candidates.push_back(buffer);
    }
    std::ranges::stable_sort(candidates, {}, [&](int buffer) {
      const Interval& live = schedule_.buffers[buffer].kernels;
      return std::pair(live.size(), live.begin);
    });
    return candidates;
  }

  TilingChoice best_tiling(int64_t index, const std::vector<Interval>& taken) const {
    const Kernel& kernel = schedule_.graph.kernels[index];
    Residents residents;
    for (const Stream stream : all_streams) {
      const int buffer = kernel.access[stream].buffer;
      if (buffer < 0 || !schedule_.buffers[buffer].on_chip) continue;
      const int64_t address = schedule_.buffers[buffer].address;
      residents[stream] = Interval{address, address + schedule_.graph.buffers[buffer].bytes()};
    }
    return menus_[index]->choose(residents, SlotSpace(taken, hardware_), hardware_);
  }

  // Keeps the buffer on chip if the kernels that it spans are then no slower together.
  void try_on_chip(int buffer) {
    BufferPlan& plan = schedule_.buffers[buffer];
    const std::vector<Interval> taken = schedule_.banks.during(plan.kernels);
    const auto place = [&](int64_t grain) {
      return place_near_an_end(taken, hardware_.activation_bytes(), grain,
                               schedule_.graph.buffers[buffer].bytes());
    };
    std::optional<Interval> range = place(hardware_.bank_bytes());
    if (!range) range = place(word_bytes);
    if (!range) return;

    plan.on_chip = true;
    plan.address = range->begin;
    std::vector<TilingChoice> choices;
    double saved = 0;
    for (int64_t index = plan.kernels.begin; index < plan.kernels.end; ++index) {
      std::vector<Interval> with_buffer = schedule_.banks.at(index);
      with_buffer.push_back(*range);
      choices.push_back(best_tiling(index, with_buffer));
      saved += schedule_.tilings[index].cycles - choices.back().cycles;
    }
    plan.on_chip = saved >= 0;
    if (!plan.on_chip) return;
    schedule_.banks.take(plan.kernels, *range);
    std::ranges::move(choices, schedule_.tilings.begin() + plan.kernels.begin);
  }

  void place_in_dram() {
    std::vector<int> indices;
    std::vector<LiveBuffer> live;
    for (int buffer = 0; buffer < schedule_.buffers.size(); ++buffer) {
      if (!is_live_temporary(buffer) || schedule_.buffers[buffer].on_chip) continue;
      indices.push_back(buffer);
      live.push_back({schedule_.graph.buffers[buffer].bytes(), schedule_.buffers[buffer].kernels});
    }
    const Temporaries placed = place_temporaries(live, menus_.size());
    for (size_t index = 0; index < live.size(); ++index)
      schedule_.buffers[indices[index]].address = placed.addresses[index];
    schedule_.temporaries_bytes = placed.bytes;
  }

  Schedule schedule_;
  const Hardware& hardware_;
  const Optimisations& optimisations_;
  std::vector<TilingMenu*> menus_;
};

}  // namespace

double Schedule::cycles() const {
  double total = 0;
  for (const TilingChoice& choice : tilings) total += choice.cycles;
  return total;
}

Schedule make_schedule(KernelGraph graph, const Hardware& hardware, const DramTiming& dram,
                       const Optimisations& optimisations) {
  TilingCatalogue catalogue(dram, optimisations.overlap);
  return make_schedule(std::move(graph), hardware, catalogue, optimisations);
}

Schedule make_schedule(KernelGraph graph, const Hardware& hardware, TilingCatalogue& catalogue,
                       const Optimisations& optimisations) {
  return Scheduler(std::move(graph), hardware, catalogue, optimisations).run();
}

}  // namespace nngen
