#include "import/tflite/read.h"
#include "tests/fuzz/pipeline.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nngen;
  return fuzz::use_or_refuse(data, size, [](const std::string& bytes) {
    fuzz::analyze_model(tflite_import::read_model(bytes, fuzz::small_budget()));
  });
}
