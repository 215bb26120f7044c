#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "nngen/tensor.h"

namespace nngen {

// Frames in the model's own layout, concatenated along axis 0. With the type of a quantized port, the values
// are its codes.
struct Array {
  Shape shape;
  std::vector<float> values;
  ElementType type = ElementType::float32;
};

// The frames of one input: an array, or the path of a .npy file, an image or a folder of images.
struct Feed {
  std::variant<std::filesystem::path, Array> source;
  std::string input;  // Not needed for a model's only input, or for a path of the form NAME=PATH.
};

using Data = std::vector<Feed>;  // One for each input, in any order.
using Outputs = std::map<std::string, Array>;

// Who runs a model's host parts. Unless told otherwise, ONNX Runtime does, in a Python that the library
// starts.
struct HostAccess {
  std::filesystem::path functions;  // A Python file that defines the dict `host_functions`.
  // In place of that Python: answers each message as `HostServer` of nngen_pynq does.
  std::function<std::string(const std::string& request)> server;
};

}  // namespace nngen
