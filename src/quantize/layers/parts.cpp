#include "quantize/layers/parts.h"

#include <map>
#include <set>

#include "ops/movement.h"

namespace nngen {
namespace {

constexpr size_t most_boxes = 32;

using SourceMap = Tensor<int16_t>;  // For each element, an index into Assembly::sources.

SourceMap trace_sources(const Plan& plan, const Assembly& assembly) {
  std::map<ValueId, SourceMap> maps;
  for (size_t index = 0; index < assembly.sources.size(); ++index) {
    const ValueId source = assembly.sources[index];
    maps[source] = filled_tensor(plan.values[source].shape, static_cast<int16_t>(index));
  }
  for (const FusedLayer* layer : assembly.layers) {
    Operands<int16_t> operands;
    for (const ValueId input : layer->inputs) operands.push_back(&maps.at(input));
    const auto trace = [&]<typename Op>(const Op& op) {
      if constexpr (MovementOperator<Op>) maps[layer->output] = move_data(op, operands);
    };
    std::visit(trace, layer->core);
  }
  return std::move(maps.at(assembly.output));
}

// Both ends of the axis, and each index at which some element's source differs from the one before.
Shape cuts_along(const SourceMap& map, int axis) {
  const AxisSplit split(map.shape, axis);
  Shape cuts{0};
  for (int64_t index = 1; index < split.size; ++index) {
    for (int64_t outer = 0; outer < split.outer; ++outer) {
      const int16_t* slice = &map.data[(outer * split.size + index) * split.inner];
      if (std::equal(slice, slice + split.inner, slice - split.inner)) continue;
      cuts.push_back(index);
      break;
    }
  }
  cuts.push_back(split.size);
  return cuts;
}

}  // namespace

std::vector<bool> assembling_layers(const Plan& plan) {
  std::vector<bool> assembling(plan.layers.size()), computed_with(plan.values.size());
  for (size_t index = plan.layers.size(); index-- > 0;) {
    const FusedLayer& layer = plan.layers[index];
    assembling[index] = is_movement(layer.core) && !computed_with[layer.output];
    if (assembling[index]) continue;
    for (const ValueId value : layer.reads()) computed_with[value] = true;
  }
  return assembling;
}

Assembly assembly_of(const Plan& plan, const std::vector<bool>& assembling, ValueId output) {
  Assembly assembly{.output = output};
  std::set<ValueId> pending{output};
  for (size_t index = plan.layers.size(); index-- > 0;) {
    const FusedLayer& layer = plan.layers[index];
    if (!assembling[index] || pending.erase(layer.output) == 0) continue;
    assembly.layers.push_back(&layer);
    pending.insert(layer.inputs.begin(), layer.inputs.end());
  }
  std::ranges::reverse(assembly.layers);
  assembly.sources.assign(pending.begin(), pending.end());
  return assembly;
}

std::optional<std::vector<Assembly::Box>> cut_into_boxes(const Plan& plan, const Assembly& assembly) {
  if (assembly.sources.size() > most_boxes) return std::nullopt;
  const SourceMap map = trace_sources(plan, assembly);
  std::vector<Assembly::Box> boxes{{Shape(map.shape.size()), map.shape, -1}};
  for (int axis = 0; axis < std::ssize(map.shape); ++axis) {
    const Shape cuts = cuts_along(map, axis);
    if (boxes.size() * (cuts.size() - 1) > most_boxes) return std::nullopt;
    std::vector<Assembly::Box> pieces;
    for (Assembly::Box box : boxes) {
      for (size_t cut = 0; cut + 1 < cuts.size(); ++cut) {
        box.start[axis] = cuts[cut];
        box.shape[axis] = cuts[cut + 1] - cuts[cut];
        pieces.push_back(box);
      }
    }
    boxes = std::move(pieces);
  }
  const Shape strides = row_major_strides(map.shape);
  for (Assembly::Box& box : boxes) {
    box.source = assembly.sources[map.data[std::inner_product(strides.begin(), strides.end(),
                                                              box.start.begin(), int64_t{0})]];
  }
  return boxes;
}

}  // namespace nngen
