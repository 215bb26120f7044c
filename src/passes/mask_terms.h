#pragma once

#include <optional>

#include "graph/graph.h"

// What the importer and the quantizer both know about the expressions that masks are made of.
namespace nngen {

constexpr float least_hiding_depth = 1000;  // No score makes up for so much.
constexpr float swamping_mask = -0x1p27F;   // In float32 it leaves nothing of the score that it is added to.

// gain x + offset
struct ScalarStep {
  ValueId input = -1;
  double gain = 1, offset = 0;
};

// Of a node that only adds or multiplies by one number.
std::optional<ScalarStep> as_scalar_step(const Graph& graph, const Node& node);

// The values that reach nothing but Softmaxes, through views and arithmetic: their masks alone, or their
// scores too.
enum class SoftmaxOperands { masks, all };
std::vector<bool> find_softmax_terms(const Graph& graph, SoftmaxOperands operands);

}  // namespace nngen
