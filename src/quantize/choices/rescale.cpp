#include "quantize/choices/rescale.h"

#include <utility>

#include "quantize/choices/widths.h"
#include "quantize/layers/value_classes.h"

namespace nngen {
namespace {

constexpr double tolerated_widening = 3;  // Nearly 10 dB on one tensor, against a pass over it.

// What the values that already share a format ask of it.
struct Demand {
  Range range{0, 0};
  bool has_reader = false, has_array_reader = false;

  Demand with(const Demand& other) const {
    return {range.with(other.range), has_reader || other.has_reader,
            has_array_reader || other.has_array_reader};
  }
};

class ConcatRescaler {
 public:
  ConcatRescaler(Plan& plan, Statistics& statistics, bool trusts_ranges)
      : trusts_ranges_(trusts_ranges),
        plan_(plan),
        statistics_(statistics),
        classes_(plan),
        demands_(plan.values.size()),
        before_array_(values_before_array(plan)) {
    for (const FusedLayer& layer : plan.layers) {
      if (keeps_codes(layer.core) && !std::holds_alternative<Concat>(layer.core)) classes_.join_across(layer);
    }
    for (const FusedLayer& layer : plan.layers) {
      if (keeps_codes(layer.core)) continue;
      for (const ValueId value : layer.reads()) {
        const bool by_array = uses_array(layer.core) && std::ranges::count(layer.inputs, value) > 0;
        demand(value) = demand(value).with({statistics[value].observed, true, by_array});
      }
    }
  }

  void run() {
    for (FusedLayer& layer : std::exchange(plan_.layers, {})) {
      if (std::holds_alternative<Concat>(layer.core) && !plan_.grids[layer.output]) separate_inputs(layer);
      plan_.layers.push_back(std::move(layer));
    }
    for (FusedLayer& layer : std::exchange(plan_.layers, {})) {
      const auto [first, last] = step_copies_.equal_range(layer.output);
      plan_.layers.push_back(std::move(layer));
      for (auto copy = first; copy != last; ++copy) plan_.layers.push_back(std::move(copy->second));
    }
  }

 private:
  Demand& demand(ValueId value) { return demands_[classes_.leader(value)]; }

  void separate_inputs(FusedLayer& concat) {
    const bool has_wide_input = std::ranges::any_of(concat.inputs, [&](ValueId input) {
      return !plan_.values[input].constant && !demand(input).has_array_reader;
    });
    for (ValueId& input : concat.inputs) {
      const Demand own = demand(input);
      const Demand shared = own.with(demand(concat.output));
      const bool loses_accuracy =
          trusts_ranges_ && own.has_reader && shared.range.width() > tolerated_widening * own.range.width();
      if (before_array_[concat.output] ? loses_accuracy : own.has_array_reader && has_wide_input) {
        input = add_rescale(input, concat);
      } else {
        classes_.join(input, concat.output);
        demand(input) = shared;
      }
    }
  }

  ValueId add_rescale(ValueId input, const FusedLayer& concat) {
    const ValueId copy = plan_.duplicate(input);
    plan_.values[copy].name += ".rescaled";
    statistics_.push_back(ValueStatistics(statistics_[input]));
    FusedLayer layer{.inputs = {input}, .output = copy, .sources = concat.sources};
    if (plan_.repeats.contains(input) && std::ranges::count(plan_.inputs, input, &Port::value) == 0) {
      step_copies_.emplace(input, std::move(layer));
    } else {
      plan_.layers.push_back(std::move(layer));
    }
    return copy;
  }

  bool trusts_ranges_;
  Plan& plan_;
  Statistics& statistics_;
  ValueClasses classes_;
  std::vector<Demand> demands_;  // By leader.
  std::vector<bool> before_array_;
  // By their input, which they follow at once: otherwise all the steps of a recurrence stay alive.
  std::multimap<ValueId, FusedLayer> step_copies_;
};

}  // namespace

void rescale_concat_inputs(Plan& plan, Statistics& statistics, bool trusts_ranges) {
  ConcatRescaler(plan, statistics, trusts_ranges).run();
}

}  // namespace nngen
