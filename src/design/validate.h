#pragma once

#include "design/design.h"

// What was read from a file is checked before any code indexes by it. Each of these throws InputError.
namespace nngen {

void validate(const Graph& graph);
void validate(const IntegerGraph& graph);

// The board, program and image formats, against the design's graph and hardware.
void validate_plan(const CompiledDesign& design);

}  // namespace nngen
