#include "design/model_files.h"
#include "design/records.h"
#include "design/validate.h"
#include "graph/kind_names.h"

namespace nngen {

NNGEN_ENUM(ElementType, element_type_names)
NNGEN_ENUM(Reduce::Kind, reduce_kind_names)
NNGEN_ENUM(Unary::Kind, unary_kind_names)
NNGEN_ENUM(Binary::Kind, binary_kind_names)
NNGEN_ENUM(Normalize::Guard, guard_names)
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
NNGEN_RECORD(Normalize, axes, order, centres, guard, least)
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
NNGEN_GROWN_RECORD(Port, is_mask, name, value, type, grid, head)
NNGEN_RECORD(Graph, values, nodes, inputs, outputs)

NNGEN_RECORD(ChannelScale, bias, multiplier, shift)
NNGEN_RECORD(Table::Segment, base, slope)
NNGEN_RECORD(Table, spacing, segments)
NNGEN_GROWN_RECORD(Epilogue, table_last, channels, channel_axis, table, mix, operand_zero_point,
                   operand_multiplier, output_shift, output_zero_point, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntegerConv, window, groups, weight_bits, weights, epilogue)
void to_json(nlohmann::json& json, const IntegerMatMul& op) {
  json["epilogue"] = op.epilogue;
  if (op.takes_offset_off) json["takes_offset_off"] = true;
}
void from_json(const nlohmann::json& json, IntegerMatMul& op) {
  json.at("epilogue").get_to(op.epilogue);
  op.takes_offset_off = json.value("takes_offset_off", false);
}
NNGEN_GROWN_RECORD(IntegerSum, weight_shift, axes, epilogue)
NNGEN_RECORD(IntegerMaxPool, window, pad_code)
NNGEN_RECORD(Quantization, scale, zero_point)
NNGEN_RECORD(IntegerValue, name, shape, bits, quantization, constant)
NNGEN_RECORD(Layer, op, inputs, output, sources)
NNGEN_RECORD(Part, start, shape, quantization)
void to_json(nlohmann::json& json, const IntegerPort& port) {
  json = static_cast<const Port&>(port);
  json["parts"] = port.parts;
}
void from_json(const nlohmann::json& json, IntegerPort& port) {
  json.get_to(static_cast<Port&>(port));
  json.at("parts").get_to(port.parts);
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntegerGraph, values, layers, inputs, outputs)

namespace {

// Each pair is a layer that is stored without something, and the earlier layer that has the same.
using Borrowings = std::vector<std::pair<size_t, size_t>>;

Epilogue* stored_epilogue(Layer& layer) {
  if (auto* conv = std::get_if<IntegerConv>(&layer.op)) return &conv->epilogue;
  auto* sum = std::get_if<IntegerSum>(&layer.op);
  return sum ? &sum->epilogue : nullptr;
}

std::shared_ptr<const CodeTensor>* stored_weights(Layer& layer) {
  auto* conv = std::get_if<IntegerConv>(&layer.op);
  return conv ? &conv->weights : nullptr;
}

template <typename Part, typename Identity>
Borrowings drop_repeated(IntegerGraph& graph, Part* (*part_of)(Layer&), Identity identity) {
  Borrowings borrowings;
  std::map<std::invoke_result_t<Identity, Part&>, size_t> owners;
  for (size_t index = 0; index < graph.layers.size(); ++index) {
    Part* part = part_of(graph.layers[index]);
    if (!part) continue;
    const auto [owner, is_new] = owners.try_emplace(identity(*part), index);
    if (is_new) continue;
    borrowings.emplace_back(index, owner->second);
    *part = {};
  }
  return borrowings;
}

template <typename Part>
void restore_repeated(IntegerGraph& graph, Part* (*part_of)(Layer&), const Borrowings& borrowings) {
  for (const auto& [index, owner] : borrowings) {
    if (index >= graph.layers.size() || owner >= index || !part_of(graph.layers[index]) ||
        !part_of(graph.layers[owner]))
      refuse("a layer shares what no earlier layer has");
    *part_of(graph.layers[index]) = *part_of(graph.layers[owner]);
  }
}

}  // namespace

std::string encode_float_graph(const Graph& graph) { return pack_record(graph); }

Graph decode_float_graph(std::string_view bytes) {
  auto graph = decode_record(bytes, [](const nlohmann::json& record) { return record.get<Graph>(); });
  validate(graph);
  return graph;
}

// What the steps of a recurrence have in common is stored once.
std::string encode_integer_graph(const IntegerGraph& graph) {
  IntegerGraph lean = graph;
  const Borrowings weights = drop_repeated(lean, stored_weights, [](const auto& codes) { return codes; });
  if (weights.empty()) return pack_record(graph);
  const Borrowings epilogues = drop_repeated(
      lean, stored_epilogue, [](const Epilogue& epilogue) { return nlohmann::json::to_msgpack(epilogue); });
  nlohmann::json record = lean;
  record["shared_weights"] = weights;
  record["shared_epilogues"] = epilogues;
  return pack_record(std::move(record));
}

IntegerGraph decode_integer_graph(std::string_view bytes) {
  IntegerGraph graph = decode_record(bytes, [](const nlohmann::json& record) {
    auto lean = record.get<IntegerGraph>();
    restore_repeated(lean, stored_weights, record.value("shared_weights", Borrowings{}));
    restore_repeated(lean, stored_epilogue, record.value("shared_epilogues", Borrowings{}));
    return lean;
  });
  validate(graph);
  return graph;
}

std::string element_type_name(ElementType type) { return nlohmann::json(type); }
std::string head_kind_name(DetectionHead::Kind kind) { return nlohmann::json(kind); }

}  // namespace nngen
