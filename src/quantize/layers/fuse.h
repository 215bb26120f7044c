#pragma once

#include <set>

#include "quantize/layers/plan.h"

namespace nngen {

// Packs a decomposed graph into as few layers as the epilogue allows. Only after the values of
// `before_table` does a function follow a mix.
Plan fuse(const Graph& graph, const std::set<ValueId>& before_table = {});

}  // namespace nngen
