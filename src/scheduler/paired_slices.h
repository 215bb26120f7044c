#pragma once

#include "scheduler/kernel.h"

// What the wide epilogue can take: bytes in whole words of the banks, and no more than a dense layer's
// arithmetic.
namespace nngen {

bool drains_in_pairs(const KernelGraph& graph, const Kernel& kernel);

// A copy, a pool or element-wise work as a product with the identity, which brings two vectors to two slices.
std::optional<Kernel> passing_two_vectors(const KernelGraph& graph, const Kernel& kernel);

}  // namespace nngen
