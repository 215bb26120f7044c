#include "hardware/board.h"
#include "io/files.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nngen;
  return fuzz::use_or_refuse(data, size, [](const std::string& bytes) {
    const std::filesystem::path path = fuzz::scratch_folder() / "board.yaml";
    write_file(path, bytes);
    with_clock(load_board(path.string()), 100);
  });
}
