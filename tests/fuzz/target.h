#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/error.h"

// libFuzzer fixes these names.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);
}
// NOLINTEND(readability-identifier-naming)

namespace nngen::fuzz {

// A refusal is the one good way to fail; any other exception ends the fuzzer.
template <typename Use>
int use_or_refuse(const uint8_t* data, size_t size, Use use) {
  try {
    use(std::string(data, data + size));
  } catch (const InputError&) {
  }
  return 0;
}

// For the readers that take a path.
const std::filesystem::path& scratch_folder();

}  // namespace nngen::fuzz
