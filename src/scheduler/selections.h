#pragma once

#include "scheduler/kernel_writer.h"

namespace nngen {

// The longest axis that one kernel selects along, as a selection cannot span two tiles.
int64_t longest_selection(const Reduce& reduce, const Hardware& hardware);

// A maximum, a minimum or an index of one.
struct Selection {
  Reduce reduce;
  View input, output;
  ValueId compared = -1;  // The value whose codes are compared.
  const Epilogue* epilogue =
      nullptr;  // Makes those from the input's, if the first axis is no longer than that.
};

// One axis at a time, and a long axis in stages.
void write_selection(KernelWriter& writer, Selection selection, const Hardware& hardware,
                     const Optimisations& optimisations);

}  // namespace nngen
