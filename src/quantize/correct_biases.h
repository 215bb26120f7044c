#pragma once

#include "quantize/calibrated.h"

namespace nngen {

// With 16-bit activations, what it would measure is chance.
inline bool corrects_biases(const QuantizeOptions& options) {
  return !options.synthetic_frames && options.precision == Precision::int8;
}

// Rounding and clipping move a channel's mean, and the next layers add such errors up. This runs the integer
// graph layer by layer on a sample of the frames, and gives each convolution the bias that restores its mean.
void correct_biases(IntegerGraph& graph, const std::vector<ValueId>& planned,
                    const CalibratedNetwork& network, const FrameSource& frames, const Progress& progress);

}  // namespace nngen
