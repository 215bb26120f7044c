// Operators that keep every element and give it another place, and those that make shapes and constants.
#include <algorithm>

#include "graph/shape_rules.h"
#include "import/tflite/operation.h"

namespace nngen::tflite_import {
namespace {

// The ONNX operator of this type, whose second input is a shape or a list of axes.
Translator with_list(const char* type) {
  return [type](Operation& op) { return Names{op.node(type, {op.values(0), op.stored(1)})}; };
}

// Older files have the shape in the options, where [0] stands for a scalar.
Names translate_reshape(Operation& op) {
  const auto reshape = [&](const std::string& shape) {
    return Names{op.node("Reshape", {op.values(0), shape}, {{"allowzero", 1}})};
  };
  if (op.has(1) && op.rank(1) == 1) return reshape(op.stored(1));
  const Shape shape = elements(op.options<format::Reshape>().shape());
  return reshape(op.writer.list(shape == Shape{0} ? Shape{} : shape));
}

Names translate_squeeze(Operation& op) {
  return {op.node("Squeeze", {op.values(0), op.writer.list(elements(op.options<format::Squeeze>().axes()))})};
}

Names translate_transpose(Operation& op) { return {op.writer.transpose(op.values(0), op.integers(1))}; }

Names translate_concat(Operation& op) {
  const auto& options = op.options<format::Concat>();
  if (op.result_type() != format::Type::UINT8) op.pass_codes_on();  // Only that kernel rescales.
  return {op.activate(op.node("Concat", op.all_values(), {{"axis", options.axis()}}), options.activation())};
}

Names translate_pack(Operation& op) {
  const auto& options = op.options<format::Pack>();
  Names parts = op.all_values();
  if (options.count() != std::ssize(parts)) refuse("its count and its inputs differ in number");
  for (std::string& part : parts) part = op.node("Unsqueeze", {part, op.writer.list({options.axis()})});
  return {op.node("Concat", parts, {{"axis", options.axis()}})};
}

Names translate_shape(Operation& op) { return {op.node("Shape", {op.stored(0)})}; }

Names translate_rank(Operation& op) { return {op.node("Size", translate_shape(op))}; }

Names translate_fill(Operation& op) { return {op.node("Expand", {op.values(1), op.stored(0)})}; }

Names translate_zeros_like(Operation& op) {
  const std::string zero = op.node("CastLike", {op.writer.integer(0), op.values(0)});
  return {op.node("Expand", {zero, translate_shape(op).front()})};
}

Names translate_broadcast_args(Operation& op) {
  return {op.node("Shape", {op.node("Expand", {op.node("ConstantOfShape", {op.stored(0)}), op.stored(1)})})};
}

// The operators that surround a dilated convolution, on (batch, one or two spatial axes, channels).
class BatchBlocks {
 public:
  explicit BatchBlocks(Operation& op) : op_(op), block_(op.integers(1)) {
    if (block_.size() != 1 && block_.size() != 2) throw UnsupportedUse{"more than two spatial axes"};
    check_tensor_shape(block_);
    block_.resize(2, 1);
  }

  Names to_batch() {
    const std::string x = as_image(widen(op_.values(0), 1));
    const std::string h = divided(size(x, 1), block_[0]), w = divided(size(x, 2), block_[1]);
    const std::string blocks =
        reshape(x, {size(x, 0), h, list({block_[0]}), w, list({block_[1]}), size(x, 3)});
    return {from_image(
        reshape(op_.writer.transpose(blocks, {2, 4, 0, 1, 3, 5}), {list({-1}), h, w, size(x, 3)}))};
  }

  Names to_space() {
    const std::string x = as_image(op_.values(0));
    const std::string blocks =
        reshape(x, {list({block_[0], block_[1], -1}), size(x, 1), size(x, 2), size(x, 3)});
    const std::string h = op_.node("Mul", {size(x, 1), list({block_[0]})}),
                      w = op_.node("Mul", {size(x, 2), list({block_[1]})});
    return {widen(
        from_image(reshape(op_.writer.transpose(blocks, {2, 3, 0, 4, 1, 5}), {list({-1}), h, w, size(x, 3)})),
        -1)};
  }

 private:
  bool is_row() { return op_.integers(1).size() == 1; }
  std::string list(const Shape& values) { return op_.writer.list(values); }
  std::string as_image(const std::string& x) { return is_row() ? op_.node("Unsqueeze", {x, list({2})}) : x; }
  std::string from_image(const std::string& x) { return is_row() ? op_.node("Squeeze", {x, list({2})}) : x; }
  std::string divided(const std::string& size, int64_t by) { return op_.node("Div", {size, list({by})}); }

  std::string size(const std::string& x, int64_t axis) {
    return op_.node("Shape", {x}, {{"start", axis}, {"end", axis + 1}});
  }
  std::string reshape(const std::string& x, const Names& sizes) {
    return op_.node("Reshape", {x, op_.node("Concat", sizes, {{"axis", 0}})});
  }
  // Pads, or with a sign of -1 crops.
  std::string widen(const std::string& x, int64_t sign) {
    const std::string pads =
        op_.node("Mul", {op_.writer.transpose(op_.stored(2), {1, 0}), op_.writer.integer(sign)});
    return op_.node("Pad", {x, pads, "", list(is_row() ? Shape{1} : Shape{1, 2})});
  }

  Operation& op_;
  Shape block_;
};

}  // namespace

Translators shape_translators() {
  Translators table = passing_codes({
      {"BATCH_TO_SPACE_ND", [](Operation& op) { return BatchBlocks(op).to_space(); }},
      {"BROADCAST_ARGS", translate_broadcast_args},
      {"BROADCAST_TO", with_list("Expand")},
      {"EXPAND_DIMS", with_list("Unsqueeze")},
      {"FILL", translate_fill},
      {"PACK", translate_pack},
      {"RANGE", same_as("Range")},
      {"RANK", translate_rank},
      {"RESHAPE", translate_reshape},
      {"SHAPE", translate_shape},
      {"SPACE_TO_BATCH_ND", [](Operation& op) { return BatchBlocks(op).to_batch(); }},
      {"SQUEEZE", translate_squeeze},
      {"TILE", with_list("Tile")},
      {"TRANSPOSE", translate_transpose},
      {"ZEROS_LIKE", translate_zeros_like},
  });
  table["CONCATENATION"] = translate_concat;
  return table;
}

}  // namespace nngen::tflite_import
