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

Comparison compare_outputs(const IntegerGraph& graph, const std::vector<CodeFrame>& expected,
                           const std::vector<CodeFrame>& actual) {
  Comparison comparison;
  for (int64_t frame = 0; frame < std::ssize(expected); ++frame) {
    for (size_t output = 0; output < graph.outputs.size(); ++output) {
      const CodeTensor& wanted = expected[frame].at(output);
      const CodeTensor& found = actual.at(frame).at(output);
      ensure(wanted.data.size() == found.data.size(), "compared outputs have one size");
      comparison.values += std::ssize(wanted.data);
      for (int64_t i = 0; i < std::ssize(wanted.data); ++i) {
        if (wanted.data[i] != found.data[i] && comparison.mismatches++ == 0) {
          comparison.first = {frame, graph.outputs[output].name, index_of_element(i, wanted.shape),
                              wanted.data[i], found.data[i]};
        }
      }
    }
  }
  return comparison;
}

}  // namespace nngen
