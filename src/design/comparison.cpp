#include "design/comparison.h"

#include "base/error.h"

namespace nngen {
namespace {

Shape index_of_element(int64_t position, const Shape& shape) {
  Shape index = row_major_strides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) index[axis] = position / index[axis] % shape[axis];
  return index;
}

}  // namespace

std::optional<Mismatch> first_difference(const std::string& name, const CodeTensor& expected,
                                         const CodeTensor& actual) {
  ensure(expected.data.size() == actual.data.size(), "compared tensors have one size");
  const auto [wanted, found] = std::ranges::mismatch(expected.data, actual.data);
  if (wanted == expected.data.end()) return std::nullopt;
  return Mismatch{0, name, index_of_element(wanted - expected.data.begin(), expected.shape), *wanted, *found};
}

Comparison compare_outputs(const IntegerGraph& graph, const std::vector<CodeFrame>& expected,
                           const std::vector<CodeFrame>& actual) {
  Comparison comparison;
  for (int64_t frame = 0; frame < std::ssize(expected); ++frame) {
    for (size_t output = 0; output < graph.outputs.size(); ++output) {
      const CodeTensor& wanted = expected[frame].at(output);
      const CodeTensor& found = actual.at(frame).at(output);
      std::optional<Mismatch> first = first_difference(graph.outputs[output].name, wanted, found);
      if (first) first->frame = frame;
      if (!comparison.first) comparison.first = first;
      comparison.values += std::ssize(wanted.data);
      for (size_t i = 0; i < wanted.data.size(); ++i)
        comparison.mismatches += wanted.data[i] != found.data[i];
    }
  }
  return comparison;
}

}  // namespace nngen
