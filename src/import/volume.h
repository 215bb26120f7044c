#pragma once

#include <functional>

#include "import/builder.h"

// Windows over NCDHW tensors, in terms of windows over images.
namespace nngen {

// A convolution's window along the depth is the first axis of `depth`. Its taps become input channels, and
// the depth a batch, of the convolution that `planar` makes from an image and its weights.
using PlanarConv = std::function<Operand(const Operand& image, const Operand& weights)>;
Operand volume_conv(GraphBuilder& builder, const Operand& x, const Operand& weights, const Window& depth,
                    const PlanarConv& planar);
// As for transposed_conv, the window's pads crop the result.
Operand transposed_volume_conv(GraphBuilder& builder, const Operand& x, const Operand& weights,
                               const Window& depth, const PlanarConv& planar);

// A pool is separable. `in_plane` pools an image, and `in_depth` only the rows of one.
using PlanarPool = std::function<Operand(const Operand& image)>;
Operand volume_pool(GraphBuilder& builder, const Operand& x, const PlanarPool& in_plane,
                    const PlanarPool& in_depth);

}  // namespace nngen
