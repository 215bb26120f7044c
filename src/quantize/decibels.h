#pragma once

#include <cmath>

namespace nngen {

// The noise's power over the signal's.
inline double noise_share(double sqnr_db) { return std::pow(10, -sqnr_db / 10); }

}  // namespace nngen
