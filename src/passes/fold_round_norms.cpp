#include <utility>

#include "ops/conv.h"
#include "ops/elementwise.h"
#include "passes/passes.h"

namespace nngen {
namespace {

class NormFolder {
 public:
  explicit NormFolder(Graph& graph)
      : graph_(graph),
        uses_(count_uses(graph)),
        producers_(find_producers(graph)),
        readers_(graph.values.size()) {
    for (Node& node : graph.nodes) {
      for (const ValueId input : node.inputs) readers_[input].push_back(&node);
    }
  }

  void run() {
    for (Node& node : graph_.nodes) {
      if (!std::holds_alternative<Normalize>(node.op)) continue;
      while (take_factors(node)) continue;
      pass_offsets_on(node);
    }
    std::erase_if(graph_.nodes, [](const Node& node) { return node.inputs.empty(); });
  }

 private:
  // The constant with one number for each channel that the norm's only reader applies to it.
  const FloatTensor* channel_operand(const Node& norm, Binary::Kind kind) const {
    if (uses_[norm.output] != 1 || readers_[norm.output].empty()) return nullptr;
    const Node& reader = *readers_[norm.output][0];
    if (!is_binary(reader.op, kind) || graph_.shape(reader.output) != graph_.shape(norm.output))
      return nullptr;
    const FloatTensor* constant =
        graph_.values[reader.inputs[reader.inputs[0] == norm.output ? 1 : 0]].constant.get();
    if (!constant || constant->shape.size() < 2 || constant->shape[1] != std::ssize(constant->data))
      return nullptr;
    return constant;
  }

  void absorb_reader(Node& norm) {
    Node& reader = *readers_[norm.output][0];
    absorb_later(norm, reader);
    norm.output = reader.output;
    producers_[norm.output] = &norm;
    reader.inputs.clear();
  }

  void replace_constant(ValueId& constant, FloatTensor tensor) {
    constant = graph_.add_constant(std::move(tensor), std::string(graph_.values[constant].name));
  }

  bool take_factors(Node& norm) {
    const FloatTensor* factors = channel_operand(norm, Binary::Kind::multiply);
    if (!factors) return false;
    replace_constant(norm.inputs[1], evaluate(Binary{Binary::Kind::multiply},
                                              *graph_.values[norm.inputs[1]].constant, *factors));
    absorb_reader(norm);
    return true;
  }

  static bool has_free_bias(const Node* node) {
    const auto* conv = node ? std::get_if<Conv>(&node->op) : nullptr;
    return conv && !conv->quantized_weights;
  }

  // The Conv whose bias can stand in for an offset of `value` in this reader: itself, or the one that it
  // adds.
  Node* taker_of_offsets(Node& reader, ValueId value) const {
    if (has_free_bias(&reader)) return std::get<Conv>(reader.op).window == Window{} ? &reader : nullptr;
    if (!is_binary(reader.op, Binary::Kind::add)) return nullptr;
    const ValueId other = reader.inputs[reader.inputs[0] == value ? 1 : 0];
    const bool is_own = uses_[other] == 1 && graph_.shape(other) == graph_.shape(value);
    return is_own && has_free_bias(producers_[other]) ? producers_[other] : nullptr;
  }

  void pass_offsets_on(Node& norm) {
    const FloatTensor* given = channel_operand(norm, Binary::Kind::add);
    if (!given || graph_.shape(norm.output).size() != 4 || given->shape[1] != graph_.shape(norm.output)[1])
      return;
    const FloatTensor offsets = *given;
    const ValueId sum = readers_[norm.output][0]->output;
    if (std::ssize(readers_[sum]) != uses_[sum] || !std::ranges::all_of(readers_[sum], [&](Node* reader) {
          return taker_of_offsets(*reader, sum) != nullptr;
        }))
      return;
    for (Node* reader : readers_[sum]) {
      Node& conv = *taker_of_offsets(*reader, sum);
      const FloatTensor& bias = *graph_.values[conv.inputs[2]].constant;
      FloatTensor shifted = &conv == reader ? evaluate(std::get<Conv>(conv.op), offsets,
                                                       *graph_.values[conv.inputs[1]].constant, bias)
                                            : evaluate(Binary{}, bias, FloatTensor{bias.shape, offsets.data});
      shifted.shape = bias.shape;
      replace_constant(conv.inputs[2], std::move(shifted));
    }
    absorb_reader(norm);
  }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<Node*> producers_;
  std::vector<std::vector<Node*>> readers_;
};

}  // namespace

void fold_round_norms(Graph& graph) { NormFolder(graph).run(); }

}  // namespace nngen
