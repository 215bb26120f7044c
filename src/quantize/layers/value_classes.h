#pragma once

#include <boost/pending/disjoint_sets.hpp>

#include "quantize/layers/plan.h"

namespace nngen {

// Sets of values that must share a width or a quantization.
class ValueClasses {
 public:
  explicit ValueClasses(const Plan& plan) : sets_(plan.values.size()) {}

  ValueId leader(ValueId value) { return static_cast<ValueId>(sets_.find_set(static_cast<size_t>(value))); }
  void join(ValueId a, ValueId b) { sets_.union_set(static_cast<size_t>(a), static_cast<size_t>(b)); }
  void join_across(const FusedLayer& layer) {
    for (const ValueId input : layer.inputs) join(input, layer.output);
  }

 private:
  boost::disjoint_sets_with_storage<> sets_;
};

// The values that layers pass codes between.
inline ValueClasses classes_of_codes(const Plan& plan) {
  ValueClasses classes(plan);
  for (const FusedLayer& layer : plan.layers) {
    if (keeps_codes(layer.core)) classes.join_across(layer);
  }
  return classes;
}

}  // namespace nngen
