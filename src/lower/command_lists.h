#pragma once

#include "lower/command.h"
#include "lower/pack.h"

// The commands in a parameter image: a list for each queue, which the image's header points to.
namespace nngen {

constexpr int header_bytes = NNGEN_BLOCK_BYTES;
constexpr int first_opcode = NNGEN_FIRST_OPCODE;  // Each queue has its own.
constexpr std::array<const char*, queue_count> queue_names = {"constants", "load", "compute", "store"};

using CommandLists = std::array<std::vector<Command>, queue_count>;

// Returns where the bytes begin. Everything starts on a DRAM line.
int64_t append_aligned(Bytes& image, const Bytes& bytes);
void append_command_lists(Bytes& image, const CommandLists& lists);

// Refuses a header that points outside the image.
CommandLists read_command_lists(const Bytes& image);

}  // namespace nngen
