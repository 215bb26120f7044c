#pragma once

#include <fmt/format.h>

#include "quantize/layers/hints.h"

namespace nngen {

inline constexpr Binary multiplication{Binary::Kind::multiply};

// Writes the nodes that stand in for one node of a graph after another. Values keep their ids.
class NodeWriter : public Decomposition {
 public:
  NodeWriter(const Graph& original, Hints known)
      : Decomposition{{original.values, {}, original.inputs, original.outputs}, std::move(known)} {}

  void stand_for(std::vector<std::string> sources, std::string name) {
    sources_ = std::move(sources);
    name_ = std::move(name);
  }
  void stand_for(const Node& node) { stand_for(node.sources, graph.values[node.output].name); }

  ValueId add(Operator op, std::vector<ValueId> operands) {
    const ValueId value = graph.add_node(std::move(op), std::move(operands), sources_);
    graph.values[value].name = fmt::format("{}.{}", name_, value);
    return value;
  }
  ValueId add_wide(Operator op, std::vector<ValueId> operands) {
    return *hints.wide.insert(add(std::move(op), std::move(operands))).first;
  }
  ValueId add_within(const Range& range, Operator op, std::vector<ValueId> operands) {
    return hints.ranges.emplace(add_wide(std::move(op), std::move(operands)), range).first->first;
  }
  void finish(Operator op, std::vector<ValueId> operands, ValueId output) {
    graph.nodes.push_back({std::move(op), std::move(operands), output, sources_});
  }

  ValueId scalar_for(ValueId x, double number) {
    return graph.add_constant({Shape(graph.shape(x).size(), 1), {static_cast<float>(number)}});
  }
  ValueId times(ValueId x, double factor) {
    return add(Binary{Binary::Kind::multiply}, {x, scalar_for(x, factor)});
  }
  ValueId plus(ValueId x, double term) { return add(Binary{Binary::Kind::add}, {x, scalar_for(x, term)}); }
  ValueId clipped(ValueId x, double low, double high = Range::infinity) {
    return add(Unary{Unary::Kind::clip, static_cast<float>(low), static_cast<float>(high)}, {x});
  }

 private:
  std::vector<std::string> sources_;
  std::string name_;
};

}  // namespace nngen
