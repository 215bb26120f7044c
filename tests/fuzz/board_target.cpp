#include "hardware/board.h"
#include "io/files.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {

void use_board(const std::string& bytes) {
  const std::filesystem::path path = scratch_folder() / "board.yaml";
  write_file(path, bytes);
  with_clock(load_board(path.string()), 100);
}

}  // namespace nngen::fuzz
