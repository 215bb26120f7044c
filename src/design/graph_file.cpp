#include "design/model_files.h"
#include "design/records.h"
#include "design/validate.h"

namespace nngen {

NNGEN_ENUM(ElementType, "float32", "float16", "float64", "int8", "uint8", "int16", "int32", "int64", "uint16",
           "int4", "uint4")
NNGEN_ENUM(Reduce::Kind, "sum", "mean", "max", "min", "arg_max", "arg_min")
NNGEN_ENUM(Unary::Kind, "clip", "leaky_relu", "hard_sigmoid", "elu", "power", "sigmoid", "tanh", "softplus",
           "erf", "exp", "log", "sqrt", "reciprocal", "abs", "floor", "ceil", "round8", "round16", "step",
           "round", "sin", "cos", "asin", "atan")
NNGEN_ENUM(Binary::Kind, "add", "subtract", "multiply", "divide", "min", "max", "gate")
NNGEN_ENUM(Table::Spacing, "uniform", "logarithmic", "mirrored")
NNGEN_ENUM(DetectionHead::Kind, "yolo", "new_coords", "region")
NNGEN_ENUM(Mix, "none", "add", "multiply")

template <>
constexpr auto alternative_names<Operator> =
    std::array{"conv",   "matmul",  "max_pool",  "reduce", "softmax", "unary",
               "binary", "reshape", "transpose", "slice",  "expand",  "concat"};
template <>
constexpr auto alternative_names<IntegerOperator> = std::array{
    "conv", "matmul", "sum", "max_pool", "reduce", "reshape", "transpose", "slice", "expand", "concat"};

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
NNGEN_RECORD(IntegerGraph, values, layers, inputs, outputs)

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
