#pragma once

#include "design/comparison.h"

// What a simulation finds, and the reports show.
namespace nngen {

// What the hardware's counters showed while a layer was the compute unit's current one.
struct KernelProfile {
  int64_t cycles = 0;
  int64_t weight_wait = 0, load_wait = 0, store_wait = 0, bank_wait = 0;
};

struct SimulatedFrames {
  std::vector<CodeFrame> outputs;  // One for each frame, like `cycles`.
  std::vector<int64_t> cycles;     // From the start write to the interrupt.
  int64_t read_bytes = 0;          // Of the last frame, like the rest.
  int64_t write_bytes = 0;
  std::vector<KernelProfile> layers;  // One for each of the program's kernels.
};

struct WrongKernel {
  int kernel = 0;
  Mismatch element;  // Its `output` is the tensor's name.
};

}  // namespace nngen
