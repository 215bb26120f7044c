#pragma once

#include "scheduler/task.h"

namespace nngen {

using Bytes = std::vector<uint8_t>;

void append_little_endian(Bytes& bytes, uint64_t value, int count);

// A block's bytes, in the order that the compute unit reads them.
Bytes pack_block(const KernelGraph& graph, const ConstantBlock& block, const Hardware& hardware);

}  // namespace nngen
