#pragma once

#include "quantize/layers/plan.h"

namespace nngen {

// Packs a decomposed graph into as few layers as the epilogue allows.
Plan fuse(const Graph& graph);

}  // namespace nngen
