#pragma once

#include "scheduler/schedule.h"

namespace nngen {

// The hardware, the place of each buffer, and the tiling of each kernel.
std::string schedule_text(const Schedule& schedule, const Hardware& hardware);

}  // namespace nngen
