#pragma once

#include "lower/pack.h"
#include "scheduler/dependencies.h"
#include "scheduler/plan.h"

namespace nngen {

// The parameter region: a header, the constants, and one command list for each queue.
struct Image {
  Bytes bytes;
  std::vector<int64_t> buffer_offsets;  // Of each buffer in its region.
};

Image link_image(const Plan& plan, const TaskList& list, const Dependencies& dependencies,
                 const Hardware& hardware);

// Writes into the header which hardware may run the image.
void stamp_image(Bytes& image, uint64_t hardware_id);

// Temporaries, outputs, inputs and parameters follow one another; the parameters' register is the last.
int address_register_of(const KernelGraph& graph, const Buffer& buffer);

}  // namespace nngen
