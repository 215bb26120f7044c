#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace nngen {

// The contents of the simulated DRAM: separate blocks, with unmapped gaps between them.
class Memory {
 public:
  // High, to show up signed address arithmetic.
  static constexpr uint32_t default_base = 0x80000040;

  explicit Memory(uint32_t base = default_base) : next_address_(base) {}

  // Maps a new block on a 64-byte boundary and returns its address. The accelerator may read it up to
  // the next such boundary; if `writable`, it may write exactly `bytes` of it.
  uint32_t allocate(std::string name, int64_t bytes, bool writable);

  bool may_read(uint32_t address, int64_t bytes) const;
  bool may_write(uint32_t address, int64_t bytes) const;

  // The range must be one that may be read. The span stays valid as long as this object.
  std::span<uint8_t> at(uint32_t address, int64_t bytes);

  // Such as "0x80001080 (input 'image' + 64, of 48 bytes)".
  std::string describe(uint32_t address) const;

 private:
  struct Block {
    std::string name;
    uint32_t address = 0;
    int64_t bytes = 0;
    bool writable = false;
    std::vector<uint8_t> data;
  };

  // The index of the last block that starts at or below the address, or -1.
  int block_below(uint32_t address) const;

  std::vector<Block> blocks_;
  int64_t next_address_;
};

}  // namespace nngen
