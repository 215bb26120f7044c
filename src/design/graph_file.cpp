#include "design/model_files.h"
#include "design/records.h"
#include "design/validate.h"
#include "graph/kind_names.h"

namespace nngen {

NNGEN_ENUM(ElementType, element_type_names)
NNGEN_ENUM(Reduce::Kind, reduce_kind_names)
NNGEN_ENUM(Unary::Kind, unary_kind_names)
NNGEN_ENUM(Binary::Kind, binary_kind_names)
NNGEN_ENUM(Table::Spacing, table_spacing_names)
NNGEN_ENUM(DetectionHead::Kind, head_kind_names)
NNGEN_ENUM(Mix, mix_names)

template <>
constexpr auto alternative_names<Operator> = operator_type_names;
template <>
constexpr auto alternative_names<IntegerOperator> = integer_operator_type_names;

void to_json(nlohmann::json& json, const MatMul&) { json = nlohmann::json::object(); }
void from_json(const nlohmann::json&, MatMul&) {}

NNGEN_RECORD(Window, kernel, stride, dilation, pad_begin, pad_end)
// No own_share is stored, here or below: the program holds the count of MACs.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conv, window, groups, quantized_weights)
NNGEN_RECORD(MaxPool, window, pads_with_zero)
NNGEN_RECORD(Reduce, kind, axes, last_index)
NNGEN_RECORD(Softmax, axis, logarithm)
NNGEN_RECORD(Unary, kind, alpha, beta)
NNGEN_RECORD(Binary, kind)
NNGEN_RECORD(Reshape, shape)
NNGEN_RECORD(Transpose, permutation)
NNGEN_RECORD(Slice, start, step, shape)
NNGEN_RECORD(Expand, shape)
NNGEN_RECORD(Concat, axis)
NNGEN_RECORD(Value, name, shape, constant)
NNGEN_RECORD(Node, op, inputs, output, sources)
NNGEN_RECORD(Grid, scale, zero_point, bits)
// Older designs name no kind.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DetectionHead, anchors, scale_xy, kind)
NNGEN_RECORD(Port, name, value, type, grid, head)
NNGEN_RECORD(Graph, values, nodes, inputs, outputs)

NNGEN_RECORD(ChannelScale, bias, multiplier, shift)
NNGEN_RECORD(Table::Segment, base, slope)
NNGEN_RECORD(Table, spacing, segments)
NNGEN_RECORD(Epilogue, channels, channel_axis, table, mix, operand_zero_point, operand_multiplier,
             output_shift, output_zero_point, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntegerConv, window, groups, weight_bits, weights, epilogue)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntegerMatMul, epilogue)
NNGEN_RECORD(IntegerSum, axes, epilogue)
NNGEN_RECORD(IntegerMaxPool, window, pad_code)
NNGEN_RECORD(Quantization, scale, zero_point)
NNGEN_RECORD(IntegerValue, name, shape, bits, quantization, constant)
NNGEN_RECORD(Layer, op, inputs, output, sources)
NNGEN_RECORD(Part, start, shape, quantization)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntegerPort, name, value, type, grid, head, parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntegerGraph, values, layers, inputs, outputs)

namespace {

template <typename AnyGraph>
AnyGraph decode_graph(std::string_view bytes) {
  auto graph = decode_record(bytes, [](const nlohmann::json& record) { return record.get<AnyGraph>(); });
  validate(graph);
  return graph;
}

}  // namespace

std::string encode_float_graph(const Graph& graph) { return pack_record(graph); }
Graph decode_float_graph(std::string_view bytes) { return decode_graph<Graph>(bytes); }

std::string encode_integer_graph(const IntegerGraph& graph) { return pack_record(graph); }
IntegerGraph decode_integer_graph(std::string_view bytes) { return decode_graph<IntegerGraph>(bytes); }

std::string element_type_name(ElementType type) { return nlohmann::json(type); }
std::string head_kind_name(DetectionHead::Kind kind) { return nlohmann::json(kind); }

}  // namespace nngen
