#pragma once

#include <filesystem>
#include <vector>

#include "import/onnx/model.h"

namespace nngen::testing {

// Which of a case's inputs the graph reads at run time. The others become initializers.
enum class ComputedInputs { first, all_floats };

// One of ONNX's own test cases, from Debian's libonnx-testdata.
struct OnnxCase {
  std::string name;
  onnx_import::ParsedModel model;  // With every input as an initializer, and still among the inputs.

  struct Imported {
    Graph graph;
    Frame inputs, expected;
  };
  Imported import(ComputedInputs computed) const;

  // Its operators need constants, so the importer works it all out and leaves the hardware nothing to do.
  bool is_folded() const;
  // Each of its operands can be computed as well as constant.
  bool has_several_operands() const;
};

// Those that use only operators with a converter.
std::vector<OnnxCase> supported_onnx_cases();

}  // namespace nngen::testing
