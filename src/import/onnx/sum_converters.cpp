// Running sums, and logarithms of sums.
#include <algorithm>

#include "base/rows.h"
#include "graph/shape_rules.h"
#include "import/composites.h"
#include "import/logic.h"
#include "import/numbering.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

// Integers wrap round, as in runtimes.
template <typename Total, typename Element>
Tensor<Element> running_sums(Tensor<Element> x, int axis, bool exclusive, bool reverse) {
  const AxisSplit split(x.shape, axis);
  for (int64_t line = 0; line < split.outer * split.inner; ++line) {
    Total total = 0;
    for (int64_t done = 0; done < split.size; ++done) {
      const int64_t i = reverse ? split.size - 1 - done : done;
      Element& element = x.data[(line / split.inner * split.size + i) * split.inner + line % split.inner];
      const Total before = std::exchange(total, total + static_cast<Total>(element));
      element = static_cast<Element>(exclusive ? before : total);
    }
  }
  return x;
}

// On a computed tensor, it is a product with a triangle of ones.
Results convert_cumulative_sum(Call& call) {
  GraphBuilder& builder = call.builder;
  const Operand& x = call.input(0);
  const int axis = x.axis(builder.reshape(call.input(1), {}).as_integers().data[0]);
  const bool exclusive = call.flag("exclusive"), reverse = call.flag("reverse");
  if (x.integers)
    return {Operand::constant(running_sums<uint64_t>(*x.integers, axis, exclusive, reverse), x.type)};
  if (x.reals) return {Operand::constant(running_sums<float>(*x.reals, axis, exclusive, reverse), x.type)};
  const int64_t size = x.shape[axis], gap = exclusive ? 1 : 0;
  const Operand triangle =
      compare(builder, reverse ? Relation::greater_or_equal : Relation::less_or_equal,
              diagonal_numbers(builder, {size, size}), whole_number(reverse ? gap : -gap));
  std::vector<int> swap = resolve_axes(all_axes(x.rank()), x.rank());
  std::swap(swap[axis], swap.back());
  const Operand sums = fully_connected(builder, builder.transpose(x, swap),
                                       Operand::constant(*triangle.as_reals()), zero_bias(builder, size));
  return {builder.transpose(sums, swap)};
}

Results convert_log_sum(Call& call) {
  return {call.builder.apply(Unary{Unary::Kind::log}, {call.delegate("ReduceSum", call.all_inputs())})};
}

// Along one axis it is max(x) - max(log softmax(x)), which no large x makes overflow.
Results convert_log_sum_exp(Call& call) {
  GraphBuilder& builder = call.builder;
  Operand x = call.input(0);
  const Shape listed = call.optional_list("axes", 1).value_or(Shape{});
  const bool takes_all = !call.flag("noop_with_empty_axes") && listed.empty();
  for (const int axis : resolve_axes(takes_all ? all_axes(x.rank()) : listed, x.rank())) {
    const Reduce largest{Reduce::Kind::max, {axis}};
    const Operand share = builder.apply(largest, {builder.apply(Softmax{axis, true}, {x})});
    x = builder.binary(Binary::Kind::subtract, builder.apply(largest, {x}), share);
  }
  // The axes have one element left, so this only applies keepdims.
  std::vector<Operand> operands = call.all_inputs();
  operands[0] = builder.expand(Operand::scalar(0), x.shape);
  return {builder.reshape(x, call.delegate("ReduceMax", operands).shape)};
}

}  // namespace

Converters sum_converters() {
  return {
      {"CumSum", convert_cumulative_sum},
      {"ReduceLogSum", convert_log_sum},
      {"ReduceLogSumExp", convert_log_sum_exp},
  };
}

}  // namespace nngen::onnx_import
