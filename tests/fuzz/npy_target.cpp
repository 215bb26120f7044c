#include "base/error.h"
#include "io/npy.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {

void use_npy(const std::string& bytes) {
  const FloatTensor tensor = decode_npy(bytes, "input.npy");
  ensure(std::ssize(tensor.data) == element_count(tensor.shape), "an array fills its shape");
  is_npy_of_type(bytes, ElementType::uint8);
}

}  // namespace nngen::fuzz
