#pragma once

#include "scheduler/kernel.h"

namespace nngen {

// The parts of a Concat along `axis` in one pass, if they are a few channels each from a small patch of one
// tensor, as in a YOLO's Focus layer. It is a product with zeros and ones.
std::optional<Kernel> gathering_kernel(const std::vector<View>& parts, const View& whole, int axis,
                                       int lanes);

}  // namespace nngen
