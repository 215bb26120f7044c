#pragma once

#include "lower/command.h"
#include "scheduler/task.h"

// Fills in what a command does; its opcode and tokens are left to the caller.
namespace nngen {

// `base` is where the transfer's buffer or block begins in the region of `address_register`.
Command encode_transfer(const Transfer& transfer, int address_register, int64_t base);

Command encode_call(const CallToHost& call);
Command encode_compute(const KernelGraph& graph, const Kernel& kernel, const Compute& compute,
                       const Hardware& hardware);

}  // namespace nngen
