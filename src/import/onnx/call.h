#pragma once

#include <functional>
#include <set>

#include "base/error.h"
#include "import/builder.h"
#include "import/onnx/model.h"

namespace nngen::onnx_import {

// One node as its converter sees it. It notes what was read, so that nothing is silently ignored.
class Call {
 public:
  Call(GraphBuilder& graph_builder, int64_t model_opset, const ModelNode& node,
       std::vector<const Operand*> inputs, std::set<std::string> reader_types = {}, bool only_masks = false)
      : builder(graph_builder),
        opset(model_opset),
        ends_in_softmax(only_masks),
        node_(node),
        inputs_(std::move(inputs)),
        reader_types_(std::move(reader_types)) {}

  GraphBuilder& builder;
  const int64_t opset;
  const bool ends_in_softmax;  // Its result reaches nothing else, through views and sums.

  // Whether nothing but operators of this type reads the node's result.
  bool feeds_only(const std::string& type) const { return reader_types_ == std::set{type}; }

  const Operand* optional_input(size_t index);
  const Operand& input(size_t index);
  std::vector<Operand> all_inputs();
  const std::vector<std::string>& input_names() const { return node_.inputs; }
  const std::string& output_name() const { return node_.outputs.front(); }
  size_t output_count() const { return node_.outputs.size(); }

  template <typename T>
  std::optional<T> attribute(const std::string& name) {
    const Attribute* found = find_attribute(name);
    if (!found) return std::nullopt;
    if (!std::holds_alternative<T>(*found)) refuse("the attribute '{}' has the wrong type", name);
    return std::get<T>(*found);
  }
  template <typename T>
  T required(const std::string& name) {
    const auto value = attribute<T>(name);
    if (!value) refuse("the attribute '{}' is missing", name);
    return *value;
  }
  int64_t integer(const std::string& name, int64_t fallback) {
    return attribute<int64_t>(name).value_or(fallback);
  }
  float real(const std::string& name, float fallback) { return attribute<float>(name).value_or(fallback); }
  bool flag(const std::string& name, bool fallback = false) { return integer(name, fallback) != 0; }

  // What a text attribute stands for. The first choice is the default.
  template <typename T>
  T choice(const std::string& name, std::initializer_list<std::pair<const char*, T>> choices) {
    const std::string text = attribute<std::string>(name).value_or(choices.begin()->first);
    for (const auto& [word, meaning] : choices) {
      if (text == word) return meaning;
    }
    refuse("the attribute {} = '{}' is not supported", name, text);
  }

  // For what is an attribute in older opsets and a constant input in newer ones.
  std::optional<Shape> optional_list(const std::string& name, size_t index);
  Shape list(const std::string& name, size_t index);
  float scalar(const std::string& name, size_t index, float fallback);

  // The least precision for intermediate results, which is met by computing them in float32.
  void accept_stash_type();

  // The result of another operator on these operands, with this node's attributes.
  Operand delegate(const std::string& type, const std::vector<Operand>& operands);

  void refuse_unread() const;

 private:
  const Attribute* find_attribute(const std::string& name);

  const ModelNode& node_;
  std::vector<const Operand*> inputs_;
  std::set<std::string> reader_types_;
  std::set<std::string> read_attributes_;
  std::set<size_t> read_inputs_;
};

// Distinct axes of a tensor of this rank, none negative.
std::vector<int> resolve_axes(const Shape& indices, int rank);
Shape all_axes(int rank);

using Results = std::vector<Operand>;
using Converter = std::function<Results(Call&)>;
using Converters = std::map<std::string, Converter>;

// Each family of operators has a file, which ends in its table.
Converters attention_converters();
Converters cast_converters();
Converters constant_converters();
Converters control_converters();
Converters einsum_converters();
Converters elementwise_converters();
Converters indexing_converters();
Converters neural_converters();
Converters logic_converters();
Converters normalization_converters();
Converters quantized_converters();
Converters recurrent_converters();
Converters reduce_converters();
Converters resize_converters();
Converters scatter_converters();
Converters sequence_converters();
Converters shape_converters();
Converters sum_converters();
Converters trigonometry_converters();

const Converters& all_converters();
const Converter& converter_for(const std::string& type);  // Refuses a type that has none.

}  // namespace nngen::onnx_import
