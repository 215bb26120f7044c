#include "import/tflite/read.h"
#include "tests/fuzz/pipeline.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {

void use_tflite(const std::string& bytes) { analyze_model(tflite_import::read_model(bytes, small_budget())); }

}  // namespace nngen::fuzz
