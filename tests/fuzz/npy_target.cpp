#include "base/error.h"
#include "io/files.h"
#include "io/npy.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {

void use_npy(const std::string& bytes) {
  write_file(scratch_folder() / "input.npy", bytes);
  const NpyFile file(scratch_folder() / "input.npy");
  file.read(0, element_count(file.shape()));
  const FloatTensor tensor = decode_npy(bytes, "input.npy");
  ensure(std::ssize(tensor.data) == element_count(tensor.shape), "an array fills its shape");
}

}  // namespace nngen::fuzz
