#pragma once

#include <gmock/gmock.h>

#include "graph/shape_rules.h"
#include "passes/passes.h"
#include "passes/simplify.h"
#include "reference/float_reference.h"
#include "tests/support/random_tensor.h"

namespace nngen {

class PassTest : public ::testing::Test {
 protected:
  ValueId constant(const Shape& shape) {
    return graph.add_constant(testing::random_tensor(shape, random, 0.5F, 2));
  }
  ValueId conv(ValueId input) {
    return graph.add_node(Conv{}, {input, constant({3, 3, 1, 1}), constant({3})}, {"conv"});
  }
  ValueId node(const Operator& op, const std::vector<ValueId>& inputs) { return graph.add_node(op, inputs); }
  ValueId sigmoid(ValueId input) { return node(Unary{Unary::Kind::sigmoid}, {input}); }
  ValueId product(ValueId a, ValueId b) { return node(Binary{Binary::Kind::multiply}, {a, b}); }

  static void all_passes(Graph& graph) { graph = simplify(graph); }

  // Adds `result` as an output, checks that the pass keeps the graph's meaning, and lists the nodes left.
  std::string nodes_after(void (*pass)(Graph&), ValueId result) {
    graph.add_output("result", result);
    const Frame inputs{testing::random_tensor(graph.shape(x), random)};
    const Frame before = run_float(graph, inputs);
    pass(graph);
    remove_dead_nodes(graph);
    const Frame after = run_float(graph, inputs);
    for (size_t i = 0; i < before.size(); ++i) {
      EXPECT_EQ(after.at(i).shape, before[i].shape);
      EXPECT_THAT(after.at(i).data, ::testing::Pointwise(::testing::FloatNear(1e-4F), before[i].data));
    }
    std::string names;
    for (const Node& node : graph.nodes)
      names.append(names.empty() ? "" : " ").append(operator_name(node.op));
    return names;
  }

  std::mt19937 random;
  Graph graph;
  ValueId x = graph.add_input("x", {1, 3, 3, 3});
};

}  // namespace nngen
