#pragma once

#include "import/builder.h"

namespace nngen {

struct Resampling {
  enum class Filter { nearest, linear, cubic };
  enum class Rounding { half_down, half_up, floor, ceil };  // For nearest.
  Filter filter = Filter::nearest;
  Rounding rounding = Rounding::floor;
  double cubic_coefficient = -0.75;
  bool exclude_outside = false;  // Otherwise the edge's value continues outside.
  double tie_tolerance = 0;      // A position this near to a half counts as one.
};

struct ResampledAxis {
  std::vector<double> positions;  // Where each output lies in the input. Empty for an axis left alone.
  double filter_stretch = 1;      // Above 1 for antialiasing.
};

// `axes` has one entry for every axis of x.
Operand resample(GraphBuilder& builder, Operand x, const std::vector<ResampledAxis>& axes,
                 const Resampling& how);

// A constant that varies along one axis of a tensor of this rank.
Operand along_axis(std::vector<float> values, int axis, int rank);

}  // namespace nngen
