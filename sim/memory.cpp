#include "sim/memory.h"

#include <algorithm>

#include "base/error.h"
#include "base/integers.h"
#include "hardware/hardware.h"

namespace nngen {

uint32_t Memory::allocate(std::string name, int64_t bytes, bool writable) {
  // Not a multiple of 4 KB, so that blocks meet the 4 KB lines at different offsets.
  constexpr int64_t guard_bytes = 4096 + region_alignment;
  const int64_t address = next_address_, mapped_bytes = round_up(bytes, region_alignment);
  if (address + mapped_bytes > UINT32_MAX)
    refuse("the simulated memory has no room for {} ({} bytes)", name, bytes);
  next_address_ += mapped_bytes + guard_bytes;
  blocks_.push_back(
      {std::move(name), static_cast<uint32_t>(address), bytes, writable, std::vector<uint8_t>(mapped_bytes)});
  return address;
}

int Memory::block_below(uint32_t address) const {
  return std::ranges::upper_bound(blocks_, address, {}, &Block::address) - blocks_.begin() - 1;
}

bool Memory::may_read(uint32_t address, int64_t bytes) const {
  const int index = block_below(address);
  return index >= 0 && address - blocks_[index].address + bytes <= std::ssize(blocks_[index].data);
}

bool Memory::may_write(uint32_t address, int64_t bytes) const {
  const int index = block_below(address);
  return index >= 0 && blocks_[index].writable &&
         address - blocks_[index].address + bytes <= blocks_[index].bytes;
}

std::span<uint8_t> Memory::at(uint32_t address, int64_t bytes) {
  ensure(may_read(address, bytes), "a simulated access lies inside a block");
  Block& block = blocks_[block_below(address)];
  return std::span(block.data).subspan(address - block.address, bytes);
}

std::string Memory::describe(uint32_t address) const {
  const int index = block_below(address);
  if (index < 0) return fmt::format("{:#010x} (below every region)", address);
  const Block& block = blocks_[index];
  return fmt::format("{:#010x} ({} + {}, of {} bytes)", address, block.name, address - block.address,
                     block.bytes);
}

}  // namespace nngen
