#pragma once

#include "lower/pack.h"
#include "scheduler/dependencies.h"
#include "scheduler/schedule.h"

namespace nngen {

// The parameter region: a header, the constants, and one command list for each queue.
struct ParameterImage {
  Bytes bytes;
  std::vector<int64_t> buffer_offsets;  // Of each buffer in its region.
  std::vector<Interval> weights;        // For each kernel, the weights that were first stored for it.
  int64_t weights_bytes = 0;            // Of the model's own, without scales, tables and commands.
};

ParameterImage link_image(const Schedule& schedule, const TaskList& list, const Dependencies& dependencies,
                          const Hardware& hardware);

// Writes into the header which hardware may run the image.
void stamp_image(Bytes& image, uint64_t hardware_id);

// Temporaries, outputs and inputs follow one another, stepping over the register that the hardware reads
// commands by.
int address_register_of(const KernelGraph& graph, const Buffer& buffer);

}  // namespace nngen
