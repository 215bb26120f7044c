#include "io/npy.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nngen;
  return fuzz::use_or_refuse(data, size, [](const std::string& bytes) {
    const FloatTensor tensor = decode_npy(bytes, "input.npy");
    ensure(std::ssize(tensor.data) == element_count(tensor.shape), "an array fills its shape");
    is_npy_of_type(bytes, ElementType::uint8);
  });
}
