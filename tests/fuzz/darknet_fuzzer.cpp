// The input is a .cfg file, a zero byte and a .weights file.
#include "import/darknet/read.h"
#include "tests/fuzz/pipeline.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nngen;
  return fuzz::use_or_refuse(data, size, [](const std::string& bytes) {
    const std::string config = bytes.substr(0, bytes.find('\0'));
    const std::string weights = bytes.substr(std::min(config.size() + 1, bytes.size()));
    fuzz::analyze_model(darknet_import::read_model(config, weights, fuzz::small_budget()));
  });
}
