#include "import/volume.h"

#include "base/error.h"
#include "graph/shape_rules.h"
#include "import/gather.h"

namespace nngen {
namespace {

Operand pad_one_axis(GraphBuilder& builder, const Operand& x, int axis, int64_t before, int64_t after) {
  Padding padding{Shape(x.rank(), 0), Shape(x.rank(), 0)};
  padding.begin[axis] = before;
  padding.end[axis] = after;
  return pad(builder, x, padding);
}

// Gives `planar` an image for each output depth, with a channel for each of x's channels and each tap.
Operand convolve_taps(GraphBuilder& builder, const Operand& x, const Window& depth, const Operand& weights,
                      const PlanarConv& planar) {
  const int64_t n = x.shape[0], c = x.shape[1], h = x.shape[3], w = x.shape[4];
  const Operand padded = pad_one_axis(builder, x, 2, depth.pad_begin[0], depth.pad_end[0]);
  if (padded.shape[2] < depth.span(0)) refuse("its window is deeper than its input");
  const int64_t planes = depth.output_size(0, x.shape[2]);
  std::vector<Operand> taps;
  for (int64_t tap = 0; tap < depth.kernel[0]; ++tap) {
    const Operand seen = builder.slice(padded, 2, tap * depth.dilation[0], planes, depth.stride[0]);
    taps.push_back(builder.reshape(builder.transpose(seen, {0, 2, 1, 3, 4}), {n * planes, c, 1, h, w}));
  }
  const Operand y =
      planar(builder.reshape(builder.concat(taps, 2), {n * planes, c * depth.kernel[0], h, w}), weights);
  return builder.transpose(builder.reshape(y, {n, planes, y.shape[1], y.shape[2], y.shape[3]}),
                           {0, 2, 1, 3, 4});
}

}  // namespace

Operand volume_conv(GraphBuilder& builder, const Operand& x, const Operand& weights, const Window& depth,
                    const PlanarConv& planar) {
  const Shape& k = weights.shape;
  return convolve_taps(builder, x, depth, builder.reshape(weights, {k[0], k[1] * k[2], k[3], k[4]}), planar);
}

// Along the depth it is a plain convolution, with reversed taps, of the input with zeros between its planes.
Operand transposed_volume_conv(GraphBuilder& builder, const Operand& x, const Operand& weights,
                               const Window& depth, const PlanarConv& planar) {
  const Shape &s = x.shape, &k = weights.shape;
  const int64_t gap = depth.stride[0] - 1, reach = depth.span(0) - 1;
  const Operand spaced =
      pad_one_axis(builder, builder.reshape(x, {s[0], s[1], s[2], 1, s[3], s[4]}), 3, 0, gap);
  const Window plain{.kernel = depth.kernel,
                     .dilation = depth.dilation,
                     .pad_begin = {reach - depth.pad_begin[0], 0},
                     .pad_end = {reach - gap - depth.pad_end[0], 0}};
  const Operand reversed = builder.transpose(builder.slice(weights, 2, k[2] - 1, k[2], -1), {0, 2, 1, 3, 4});
  return convolve_taps(builder, builder.reshape(spaced, {s[0], s[1], s[2] * depth.stride[0], s[3], s[4]}),
                       plain, builder.reshape(reversed, {k[0] * k[2], k[1], k[3], k[4]}), planar);
}

Operand volume_pool(GraphBuilder& builder, const Operand& x, const PlanarPool& in_plane,
                    const PlanarPool& in_depth) {
  const int64_t n = x.shape[0], c = x.shape[1], d = x.shape[2];
  const Operand planes = in_plane(builder.reshape(x, {n, c * d, x.shape[3], x.shape[4]}));
  const int64_t h = planes.shape[2], w = planes.shape[3];
  const Operand pooled = in_depth(builder.reshape(planes, {n, c, d, h * w}));
  return builder.reshape(pooled, {n, c, pooled.shape[2], h, w});
}

}  // namespace nngen
