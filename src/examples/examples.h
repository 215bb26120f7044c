#pragma once

#include <string>
#include <vector>

namespace nngen {

std::vector<std::string> example_names();

// The bytes of an ONNX file, with seeded, untrained weights. An unknown name is refused.
std::string example_onnx(const std::string& name);

}  // namespace nngen
