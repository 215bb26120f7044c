#pragma once

#include "quantize/calibration/statistics.h"
#include "quantize/layers/node_writer.h"

namespace nngen {

// Spells out a Normalize. With `narrow`, the array takes 8 bits of its result, and a pass is saved.
void write_norm(NodeWriter& writer, const Node& node, bool narrow);

// Sets the reaches within a norm, once that of its input is known.
void fit_norm_to_input(const ScaledRows& rows, Statistics& statistics);

}  // namespace nngen
