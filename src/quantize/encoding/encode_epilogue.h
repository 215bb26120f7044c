#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/encoding/weights.h"

namespace nngen {

// All that follows a layer's core in integers, but for the channel scales, which wait for the weights.
struct OpenEpilogue {
  Epilogue epilogue;
  ChannelAffine channels;  // From the core's real result to the 16-bit code that the table or mix takes.
  std::optional<Unary::Kind> to_whole;

  // Whether rounding each offset, or that which turns rounding up or down, to a unit of this sum changes next
  // to nothing.
  bool has_whole_biases(const SumMeaning& sum) const;

  // `sums` has one entry, or one for each channel.
  Epilogue close(const std::vector<SumMeaning>& sums) &&;
};

OpenEpilogue encode_epilogue(const Plan& plan, const FusedLayer& layer, const std::vector<Format>& formats,
                             const Statistics& statistics);

}  // namespace nngen
