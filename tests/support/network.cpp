#include "tests/support/network.h"

#include <cmath>

#include "tests/support/random_tensor.h"

namespace nngen::testing {
namespace {

Window square_window(int64_t kernel, int64_t stride, int64_t pad) {
  return {{kernel, kernel}, {stride, stride}, {1, 1}, {pad, pad}, {pad, pad}};
}

}  // namespace

ValueId Network::input(const Shape& shape) {
  return graph_.add_input("input" + std::to_string(graph_.inputs.size()), shape);
}

ValueId Network::constant(const Shape& shape, float low, float high) {
  return graph_.add_constant(random_tensor(shape, random_, low, high));
}

ValueId Network::conv(ValueId x, int64_t outputs, int64_t kernel, int64_t stride, int64_t groups) {
  const int64_t inputs = graph_.shape(x)[1] / groups;
  const float bound = std::sqrt(3.0F / static_cast<float>(inputs * kernel * kernel));
  return node(
      Conv{square_window(kernel, stride, kernel / 2), groups},
      {x, constant({outputs, inputs, kernel, kernel}, -bound, bound), constant({outputs}, -0.1F, 0.1F)});
}

ValueId Network::relu(ValueId x) { return node(Unary{Unary::Kind::clip, 0, INFINITY}, {x}); }

ValueId Network::max_pool(ValueId x, int64_t kernel, int64_t stride, int64_t pad) {
  return node(MaxPool{square_window(kernel, stride, pad)}, {x});
}

Graph Network::with_outputs(const std::vector<ValueId>& outputs) const {
  Graph graph = graph_;
  for (const ValueId output : outputs)
    graph.add_output("output" + std::to_string(graph.outputs.size()), output);
  return graph;
}

}  // namespace nngen::testing
