#pragma once

#include <string>
#include <vector>

#include "hardware/hardware.h"

namespace nngen {

// A bank takes one RAM for each of its byte columns; shallower banks take as many.
constexpr int block_ram_bank_words = 2048;
constexpr int uram_bank_words = 32768;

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
