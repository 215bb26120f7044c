#pragma once

#include <optional>
#include <vector>

#include "quantize/layers/plan.h"

namespace nngen {

// For each layer, whether it only moves data into outputs. Nothing computes with such a layer's result, so
// its codes need not share a quantization.
std::vector<bool> assembling_layers(const Plan& plan);

// The values that the assembling layers move into an output.
struct Assembly {
  struct Box {
    Shape start, shape;
    ValueId source;
  };
  std::vector<const FusedLayer*> layers;  // In order.
  std::vector<ValueId> sources;
  ValueId output = -1;
};

Assembly assembly_of(const Plan& plan, const std::vector<bool>& assembling, ValueId output);

// Cuts the output into boxes of one source each; nothing if a few boxes cannot do that.
std::optional<std::vector<Assembly::Box>> cut_into_boxes(const Plan& plan, const Assembly& assembly);

}  // namespace nngen
