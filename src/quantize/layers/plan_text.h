#pragma once

#include "quantize/layers/plan.h"

namespace nngen {

// Each layer's core, and below it what its epilogue is to do, in order.
std::string plan_text(const Plan& plan);

}  // namespace nngen
