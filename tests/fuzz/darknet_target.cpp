// The input is a .cfg file, a zero byte and a .weights file.
#include "import/darknet/read.h"
#include "tests/fuzz/pipeline.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {

void use_darknet(const std::string& bytes) {
  const std::string config = bytes.substr(0, bytes.find('\0'));
  const std::string weights = bytes.substr(std::min(config.size() + 1, bytes.size()));
  analyze_model(darknet_import::read_model(config, weights, small_budget()));
}

}  // namespace nngen::fuzz
