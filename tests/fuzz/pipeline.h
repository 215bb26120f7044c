#pragma once

#include "graph/integer_graph.h"
#include "import/onnx/model.h"

namespace nngen::fuzz {

// So little that a large allocation or a long wait shows work that the budget does not count.
inline ImportBudget small_budget() { return ImportBudget(1 << 16); }

// Quick enough to run or compile under the sanitizers.
bool is_small(const Graph& graph);
bool is_small(const IntegerGraph& graph);

// Converts and simplifies a model, and takes a small one through the rest of `analyze`.
void analyze_model(const onnx_import::ParsedModel& model);

}  // namespace nngen::fuzz
