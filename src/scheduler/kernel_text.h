#pragma once

#include "scheduler/kernel.h"

namespace nngen {

// The buffers, then each kernel's loops with their strides in elements. Loops of one turn are left out.
std::string kernel_graph_text(const KernelGraph& graph);

std::string kernel_heading(const KernelGraph& graph, size_t index);

// Unique in the kernel, such as "pixel4": the role and the axis's number.
std::string axis_label(const Kernel& kernel, size_t axis);

constexpr std::array<const char*, 3> stream_names = {"input", "operand", "output"};

}  // namespace nngen
