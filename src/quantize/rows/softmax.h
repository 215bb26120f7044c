#pragma once

#include "quantize/rows/masks.h"

namespace nngen {

// Spells out the Softmaxes of a graph, with the products round those that are attention.
class SoftmaxWriter {
 public:
  SoftmaxWriter(NodeWriter& writer, const Graph& graph, std::map<ValueId, MaskFacts> facts, bool narrow);

  // These take the nodes in order. A reader is written only if it reads shares that are not yet divided.
  void write(const Node& softmax);
  bool write_reader(const Node& reader);

 private:
  // The MatMul that makes some scores, and the element-wise nodes from there on.
  using Chain = std::vector<const Node*>;
  struct Shares {
    ValueId powers = -1, inverse = -1;
    ValueId shown_keys = -1;  // A column of 0 and 1, if the powers of hidden keys are still there.
    ValueId values = -1;      // Times that, if they are yet.
  };

  Chain chain_to(ValueId scores, bool has_mask) const;
  ValueId repeat(const Chain& chain, ValueId queries, bool turns);
  ValueId turned(ValueId matrices);
  ValueId with_plain_steps(ValueId scores, const Softmax& op);
  ValueId below_maximum(const Node& softmax, const CodedMask& mask, const Chain& chain);
  ValueId sum_of_shown(ValueId powers, ValueId shown);
  ValueId without_hidden_rows(ValueId values, ValueId shown, const Node& softmax);
  bool is_only_weighed(ValueId shares, int axis) const;
  void write_logarithms(const Node& softmax, ValueId below);

  NodeWriter& writer_;
  const Graph& graph_;
  std::map<ValueId, MaskFacts> facts_;
  bool narrow_;
  Grids grids_;
  WholeNumbers whole_;
  std::vector<int> uses_;
  std::vector<const Node*> producers_, readers_;
  MaskWriter masks_;
  std::map<ValueId, ValueId> turned_;
  std::map<ValueId, Shares> undivided_;
};

}  // namespace nngen
