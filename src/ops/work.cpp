#include "ops/work.h"

#include "base/overloaded.h"
#include "ops/movement.h"

namespace nngen {
namespace {

int64_t padded_elements(const Window& window, Shape input) {
  for (const int axis : {0, 1}) input[2 + axis] += window.pad_begin[axis] + window.pad_end[axis];
  return element_count(input);
}

}  // namespace

int64_t visited_elements(const Shape& shape) {
  check_size_limits(shape);
  int64_t count = 1;
  for (const int64_t size : shape) count *= std::max<int64_t>(size, 1);
  return count;
}

OperatorWork operator_work(const Operator& op, const std::vector<Shape>& operands) {
  int64_t read = 0;
  for (const Shape& shape : operands) read += visited_elements(shape);
  const int64_t written =
      visited_elements(std::visit([&](const auto& each) { return shape_rule(each, operands); }, op));
  const Overloaded work{
      [&](const Conv& conv) -> OperatorWork {
        const Shape& weights = operands[1];
        return {std::max({read, written, padded_elements(conv.window, operands[0])}),
                written * weights[1] * weights[2] * weights[3]};
      },
      [&](const MatMul&) -> OperatorWork {
        return {std::max(read, written), written * operands[0].back()};
      },
      [&](const MaxPool& pool) -> OperatorWork {
        return {padded_elements(pool.window, operands[0]),
                written * pool.window.kernel[0] * pool.window.kernel[1]};
      },
      [&](const Slice&) -> OperatorWork { return {written}; },
      [&](const auto&) -> OperatorWork { return {std::max(read, written)}; },
  };
  return std::visit(work, op);
}

}  // namespace nngen
