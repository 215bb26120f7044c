#pragma once

#include <optional>

#include "hardware/units.h"
#include "nngen/diagnostics.h"
#include "quantize/layers/precision.h"

namespace nngen {

struct QuantizeOptions {
  Precision precision = Precision::int8;
  Progress progress;
  // Gates are split (gates.h) until the noise of their tables is predicted to be this far down.
  std::optional<double> table_sqnr_db;
  Units units = every_unit;  // Those that are not there are not used for accuracy's sake alone.
  // How many of a quantized filter's weights may be -128: one fewer than the DSPs in a chain.
  int most_lowest_weights = 1;
  // Then no layer or unit is added for what the frames show, and a quantized model's bounds replace what was
  // seen. There may even be no frames: the layers come out the same, with arbitrary scales.
  bool synthetic_frames = false;
  bool may_widen = false;  // Then even synthetic frames are searched for where rounding hurts.
};

}  // namespace nngen
