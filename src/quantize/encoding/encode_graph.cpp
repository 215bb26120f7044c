#include "quantize/encoding/encode_graph.h"

#include "base/error.h"
#include "base/overloaded.h"
#include "graph/weight_forms.h"
#include "quantize/encoding/encode_epilogue.h"
#include "quantize/encoding/given_weights.h"
#include "quantize/encoding/thresholds.h"

namespace nngen {
namespace {

class GraphEncoder {
 public:
  GraphEncoder(const Plan& plan, const Formats& formats, const Statistics& statistics,
               const WidthChoice& widths)
      : plan_(plan),
        formats_(formats),
        statistics_(statistics),
        widths_(widths),
        ids_(plan.values.size(), -1) {}

  EncodedGraph encode() {
    for (const Port& input : plan_.inputs) {
      const Shape& shape = plan_.values[input.value].shape;
      graph_.inputs.push_back(
          port(input, {{Shape(shape.size()), shape, formats_.values[input.value].quantization}}));
    }
    for (const FusedLayer& fused : plan_.layers) {
      weight_scales_.emplace_back();
      Layer layer{encode_operator(fused), {}, -1, fused.sources};
      for (const ValueId input : fused.reads()) layer.inputs.push_back(id(input));
      layer.output = id(fused.output);
      graph_.layers.push_back(std::move(layer));
    }
    for (size_t index = 0; index < plan_.outputs.size(); ++index) {
      graph_.outputs.push_back(port(plan_.outputs[index], formats_.output_parts[index]));
    }
    find_weight_forms(graph_, plan_.most_lowest_weights);
    return {std::move(graph_), std::move(planned_), kept_, std::move(weight_scales_)};
  }

 private:
  IntegerPort port(const Port& declared, std::vector<Part> parts) {
    return {
        {declared.name, id(declared.value), declared.type, declared.grid, declared.head, declared.is_mask},
        std::move(parts)};
  }

  ValueId id(ValueId planned) {
    if (ids_[planned] >= 0) return ids_[planned];
    const Value& value = plan_.values[planned];
    const Format& format = formats_.values[planned];
    graph_.values.push_back(
        {value.name, value.shape, format.bits, format.quantization,
         value.constant ? std::make_shared<CodeTensor>(quantize_tensor(*value.constant, format)) : nullptr});
    planned_.push_back(planned);
    return ids_[planned] = static_cast<ValueId>(graph_.values.size()) - 1;
  }

  const Format& input_format(const FusedLayer& layer, int index = 0) const {
    return formats_.values[layer.inputs[index]];
  }
  const Shape& input_shape(const FusedLayer& layer) const { return plan_.values[layer.inputs[0]].shape; }
  bool is_exact(ValueId value) const { return plan_.grids[value] || plan_.whole[value]; }

  Epilogue epilogue(const FusedLayer& layer, const std::vector<SumMeaning>& sums) const {
    return encode_epilogue(plan_, layer, formats_.values, statistics_).close(sums);
  }

  IntegerOperator encode_operator(const FusedLayer& layer) {
    return std::visit(
        Overloaded{
            [&](const Conv& op) { return encode_conv(layer, op); },
            [&](const MatMul& op) { return encode_matmul(layer, op); },
            [&](const Reduce& op) { return encode_reduce(layer, op); },
            [&](const MaxPool& op) -> IntegerOperator {
              const Format& format = input_format(layer);
              return IntegerMaxPool{op.window, op.pads_with_zero ? format.code(0) : -format.highest() - 1};
            },
            [](const auto& op) -> IntegerOperator {
              if constexpr (std::is_constructible_v<IntegerOperator, decltype(op)>) return op;
              throw std::logic_error("decomposition and fusion leave only integer operators");
            }},
        layer.core);
  }

  struct EncodedWeights {
    std::shared_ptr<const CodeTensor> codes;
    int bits = 8;
    std::vector<SumMeaning> sums;
  };

  IntegerOperator encode_conv(const FusedLayer& layer, const Conv& op) {
    OpenEpilogue open = encode_epilogue(plan_, layer, formats_.values, statistics_);
    const auto [scale, zero_point] = input_format(layer).quantization;
    std::vector<double> numbers{scale, static_cast<double>(zero_point),
                                static_cast<double>(input_format(layer).bits)};
    for (const auto& [gain, offset] : open.channels.terms) numbers.insert(numbers.end(), {gain, offset});
    const ValueId first = first_repeat(plan_.repeats, layer.core_result);
    const auto [entry, is_new] =
        weights_.try_emplace({first, layer.weights.get(), layer.bias.get(), std::move(numbers)});
    EncodedWeights& weights = entry->second;
    if (is_new) weights = encode_weights(layer, op, first, open.channels);
    for (const SumMeaning& sum : weights.sums)
      weight_scales_.back() = weight_scales_.back().with(std::abs(sum.unit) / scale);
    IntegerConv conv{op.window,   op.groups, weights.bits, weights.codes, std::move(open).close(weights.sums),
                     op.own_share};
    if (op.quantized_weights && is_exact(layer.inputs[0]))
      make_thresholds_exact(conv, layer, weights.sums, input_format(layer), formats_.values[layer.output]);
    return conv;
  }

  EncodedWeights encode_weights(const FusedLayer& layer, const Conv& op, ValueId first,
                                const ChannelAffine& after) {
    const GivenWeights given =
        !layer.weight_steps.empty() ? GivenWeights{layer.weight_steps, 8, true}
        : op.quantized_weights
            ? find_given_weights(*layer.weights, plan_.most_lowest_weights)
            : GivenWeights{{}, interpolates(layer.core) ? 16 : widths_.weight_bits_of(first)};
    const int bits = given.bits;
    const ValueStatistics& seen = statistics_[layer.inputs[0]];
    const ConvInput input{input_shape(layer), input_format(layer), seen.channels, seen.is_made_up};
    QuantizedWeights weights = quantize_weights(layer, input, bits, after, given);
    // A step with a bias or an output of its own mostly gets the same codes still.
    std::shared_ptr<const CodeTensor>& codes = latest_codes_[first];
    if (!codes || codes->data != weights.codes.data) {
      codes = std::make_shared<CodeTensor>(std::move(weights.codes));
      if (op.quantized_weights) {
        kept_.weights += std::ssize(codes->data);
        kept_.changed += weights.inexact;
        kept_.convolutions += 1;
        kept_.widened += bits == 16;
      }
    }
    return {codes, bits, std::move(weights.sums)};
  }

  IntegerOperator encode_matmul(const FusedLayer& layer, const MatMul& op) const {
    limit_length(layer, input_shape(layer)[2], int64_t{1} << (total_bits - 2 - 15 - 7));
    const double unit = input_format(layer, 0).quantization.scale * input_format(layer, 1).quantization.scale;
    const bool has_offset =
        input_format(layer).bits == 16 && input_format(layer).quantization.zero_point == low_byte_offset;
    return IntegerMatMul{epilogue(layer, {{unit}}), op.own_share, has_offset};
  }

  IntegerOperator encode_reduce(const FusedLayer& layer, const Reduce& op) const {
    int64_t count = 1;
    for (const int axis : op.axes) count *= input_shape(layer)[axis];
    if (gives_index(op)) limit_length(layer, count, INT16_MAX + 1);
    if (!has_epilogue(op)) return op;
    const auto [scale, zero_point] = input_format(layer).quantization;
    limit_length(layer, count, (int64_t{1} << (bias_bits - 3)) / std::max(128, std::abs(zero_point)));
    const SumMeaning sum{op.kind == Reduce::Kind::mean ? scale / count : scale, count * zero_point};
    OpenEpilogue open = encode_epilogue(plan_, layer, formats_.values, statistics_);
    constexpr int64_t most_weighted_terms = 256;
    const int shift = is_exact(layer.inputs[0]) && count <= most_weighted_terms && !open.has_whole_biases(sum)
                          ? max_weight_shift
                          : 0;
    return IntegerSum{op.axes, std::move(open).close({{std::ldexp(sum.unit, -shift), sum.zero_sum << shift}}),
                      shift};
  }

  void limit_length(const FusedLayer& layer, int64_t length, int64_t limit) const {
    if (length <= limit) return;
    refuse(
        "The tensor '{}' reduces {} elements, and the hardware can do {} there. Shorten the axis, or cut the "
        "model before it with `outputs`.",
        plan_.values[layer.output].name, length, limit);
  }

  const Plan& plan_;
  const Formats& formats_;
  const Statistics& statistics_;
  const WidthChoice& widths_;
  std::vector<ValueId> ids_, planned_;  // From the plan's ValueId to the result's, and back.
  IntegerGraph graph_;
  KeptWeights kept_;
  // By all that they depend on, so that the steps of a recurrence are encoded once.
  std::map<std::tuple<ValueId, const FloatTensor*, const FloatTensor*, std::vector<double>>, EncodedWeights>
      weights_;
  std::map<ValueId, std::shared_ptr<const CodeTensor>> latest_codes_;  // By the result of the first step.
  std::vector<Range> weight_scales_;
};

}  // namespace

EncodedGraph encode_graph(const Plan& plan, const Formats& formats, const Statistics& statistics,
                          const WidthChoice& widths) {
  return GraphEncoder(plan, formats, statistics, widths).encode();
}

}  // namespace nngen
