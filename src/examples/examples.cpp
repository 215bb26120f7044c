#include "examples/examples.h"

#include <fmt/format.h>

#include "base/error.h"
#include "examples/seeded_network.h"

namespace nngen {
namespace {

struct Example {
  const char* name;
  std::string (*write)();
};

constexpr Example examples[] = {{"tiny-cnn", tiny_cnn_onnx}, {"yolov3tiny", yolov3tiny_onnx}};

}  // namespace

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const Example& example : examples) names.emplace_back(example.name);
  return names;
}

std::string example_onnx(const std::string& name) {
  for (const Example& example : examples) {
    if (name == example.name) return example.write();
  }
  refuse("there is no example '{}'; choose one of: {}", name, fmt::join(example_names(), ", "));
}

}  // namespace nngen
