#include "reference/integer_layers.h"

#include <cstdlib>

#include "base/error.h"
#include "base/integers.h"
#include "ops/conv.h"
#include "ops/integer_gemm.h"
#include "ops/movement.h"
#include "ops/pool.h"
#include "ops/reduce.h"

namespace nngen {
namespace {

// A float adds integers exactly, in any order, while their sizes add up to no more than this.
constexpr int64_t exact_in_float = int64_t{1} << std::numeric_limits<float>::digits;
constexpr int64_t epilogue_cost = 10;

int64_t largest_filter_weight(const CodeTensor& weights) {
  const int64_t length = std::ssize(weights.data) / weights.shape[0];
  int64_t largest = 0;
  for (auto filter = weights.data.begin(); filter != weights.data.end(); filter += length) {
    const auto add_size = [](int64_t sum, int weight) { return sum + std::abs(weight); };
    largest = std::max(largest, std::accumulate(filter, filter + length, int64_t{0}, add_size));
  }
  return largest;
}

struct LayerRunner {
  const IntegerValue &input, &output;
  const Operands<int16_t>& operands;

  CodeTensor operator()(const IntegerConv& op) const {
    const int64_t length = std::ssize(op.weights->data) / op.weights->shape[0];
    const auto sums_stay_within = [&](int64_t limit) {
      return length << (op.weight_bits + input.bits - 2) <= limit ||
             largest_filter_weight(*op.weights) << (input.bits - 1) <= limit;
    };
    // With few pixels or filters, most of a block of vectors would idle.
    constexpr int64_t fewest = 4;
    const bool suits_vectors =
        length > 1 && std::min(output.shape[1] / op.groups, output.shape[2] * output.shape[3]) >= fewest;
    if (!integer_gemms().empty() && suits_vectors && sums_stay_within(INT32_MAX)) {
      const auto pad_code = static_cast<int16_t>(input.quantization.zero_point);
      return finish(op.epilogue, convolve(Conv{op.window, op.groups}, *operands[0], *op.weights, pad_code));
    }
    return sums_stay_within(exact_in_float) ? convolve_in<float>(op) : convolve_in<double>(op);
  }
  CodeTensor operator()(const IntegerMatMul& op) const {
    const bool float_is_exact = INT8_MAX * input.shape[2] << input.bits <= exact_in_float;
    return float_is_exact ? multiply_in<float>(op) : multiply_in<double>(op);
  }
  CodeTensor operator()(const IntegerSum& op) const {
    if (op.axes.empty() && op.weight_shift == 0) return finish(op.epilogue, *operands[0]);
    Tensor<int64_t> sums =
        op.axes.empty() ? cast_tensor<int64_t>(*operands[0]) : sum_axes<int64_t>(*operands[0], op.axes);
    for (int64_t& sum : sums.data) sum <<= op.weight_shift;
    return finish(op.epilogue, sums);
  }
  CodeTensor operator()(const IntegerMaxPool& op) const {
    const int32_t lowest = input.bits == 8 ? INT8_MIN : INT16_MIN;
    return max_pool(op.window, *operands[0], static_cast<int16_t>(std::max(op.pad_code, lowest)));
  }
  CodeTensor operator()(const Reduce& op) const { return reduce_extreme(op, *operands[0]); }
  template <MovementOperator Op>
  CodeTensor operator()(const Op& op) const {
    return move_data(op, operands);
  }

  template <typename Real>
  CodeTensor convolve_in(const IntegerConv& op) const {
    return finish(op.epilogue,
                  convolve(Conv{op.window, op.groups}, cast_tensor<Real>(*operands[0]),
                           cast_tensor<Real>(*op.weights), static_cast<Real>(input.quantization.zero_point)));
  }

  template <typename Real>
  CodeTensor multiply_in(const IntegerMatMul& op) const {
    Tensor<Real> rows = cast_tensor<Real>(*operands[0]);
    for (Real& code : rows.data) code -= op.takes_offset_off ? low_byte_offset : 0;
    return finish(op.epilogue, multiply_matrices(rows, cast_tensor<Real>(*operands[1])));
  }

  template <typename Sum>
  CodeTensor finish(const Epilogue& epilogue, const Tensor<Sum>& sums) const {
    const CodeTensor no_operand = filled_tensor<int16_t>(Shape(output.shape.size(), 1));
    const CodeTensor& operand = epilogue.mix == Mix::none ? no_operand : *operands.back();
    Shape channel_strides(output.shape.size());
    if (epilogue.channels.size() != 1) {
      ensure(std::ssize(epilogue.channels) == output.shape.at(epilogue.channel_axis),
             "one scale for each channel");
      channel_strides[epilogue.channel_axis] = 1;
    }
    auto result = filled_tensor<int16_t>(output.shape);
    const auto row = [&](int64_t position, int64_t length, auto offsets, auto steps) {
      for (int64_t i = 0; i < length; ++i) {
        const auto sum = static_cast<int64_t>(sums.data[offsets[0] + i * steps[0]]);
        const ChannelScale& channel = epilogue.channels[offsets[1] + i * steps[1]];
        if (!fits_signed(sum + channel.bias, total_bits))
          throw std::logic_error("a total fits its accumulator");
        result.data[position + i] = epilogue.apply(sum, channel, operand.data[offsets[2] + i * steps[2]]);
      }
    };
    for_each_row<3>(output.shape,
                    {broadcast_strides(sums.shape), channel_strides, broadcast_strides(operand.shape)}, row,
                    epilogue_cost);
    return result;
  }
};

}  // namespace

CodeTensor run_layer(const IntegerGraph& graph, const Layer& layer,
                     const std::vector<const CodeTensor*>& operands) {
  return std::visit(LayerRunner{graph.values[layer.inputs[0]], graph.values[layer.output], operands},
                    layer.op);
}

}  // namespace nngen
