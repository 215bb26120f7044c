#pragma once

#include <string>
#include <vector>

#include "hardware/hardware.h"

namespace nngen {

// The banks that fill their RAMs: one block RAM for each byte column, or four UltraRAMs.
constexpr int block_ram_bank_words = 2048;
constexpr int uram_bank_words = 8192;
constexpr int urams_in_a_bank = 4;

struct Ram {
  std::string name;
  int64_t count = 0;
  int64_t depth = 0;
  int64_t width_bits = 0;
  double bram36 = 0;  // Of all `count` together; 0 for a RAM made of LUTs.
  int64_t uram = 0;
};

std::vector<Ram> list_rams(const Hardware& hardware);

// An estimate; `synth` measures.
Resources estimate_resources(const Hardware& hardware);

}  // namespace nngen
