#include "import/onnx/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "graph/shape_rules.h"

namespace nngen::onnx_import {
namespace {

// Some exporters write 0 for an open dimension.
bool is_dynamic(int64_t size) { return size == dynamic_size || size == 0; }

std::string declared_text(const Shape& shape) {
  std::vector<std::string> sizes;
  for (const int64_t size : shape) sizes.push_back(is_dynamic(size) ? "?" : std::to_string(size));
  return fmt::format("{}", fmt::join(sizes, "x"));
}

}  // namespace

void check_input_options(const ParsedModel& model, const ImportOptions& options) {
  std::vector<std::string> names;
  for (const ModelPort& input : model.inputs) names.push_back(input.name);
  for (const auto& [name, shape] : options.input_shapes) {
    if (name.empty() ? names.size() == 1 : std::ranges::count(names, name) > 0) continue;
    refuse("`input_shape={}={}` names no input; write NAME=SHAPE with one of: {}", name, shape_text(shape),
           fmt::join(names, ", "));
  }
}

Shape static_input_shape(const ModelPort& input, const ImportOptions& options) {
  auto given = options.input_shapes.find(input.name);
  if (given == options.input_shapes.end()) given = options.input_shapes.find("");
  if (given != options.input_shapes.end()) {
    const auto agrees = [](int64_t declared, int64_t size) {
      return is_dynamic(declared) || declared == size;
    };
    if (input.shape && !std::ranges::equal(*input.shape, given->second, agrees)) {
      refuse("`input_shape={}` does not agree with the declared {}; it can fix only dynamic dimensions",
             shape_text(given->second), declared_text(*input.shape));
    }
    return given->second;
  }
  if (!input.shape) refuse("it has no shape; give one with `input_shape={}=SHAPE`", input.name);
  Shape shape = *input.shape;
  if (!shape.empty() && is_dynamic(shape[0])) shape[0] = 1;
  if (std::ranges::any_of(shape, is_dynamic)) {
    refuse("its shape is dynamic; fix it with `input_shape={}={}` and a size for each ?", input.name,
           declared_text(shape));
  }
  return shape;
}

}  // namespace nngen::onnx_import
