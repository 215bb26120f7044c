#pragma once

#include <optional>

#include "ops/whole_numbers.h"
#include "quantize/layers/node_writer.h"
#include "quantize/rows/mask_survey.h"

namespace nngen {

// What float32 makes of a row whose scores are all hidden.
enum class EmptyRows { keep_their_shares, turn_uniform, turn_zero };

// A Softmax's mask in values that have codes. All broadcast to the scores; -1 stands for none.
struct CodedMask {
  ValueId term = -1;  // Is added to the scores.
  ValueId shown =
      -1;  // 0 or 1. With it, only the row's maximum needs the term, and the powers take this factor.
  ValueId alive = -1;  // 0 for a row whose scores must be zeroed first.
  ValueId kept = -1;   // 0 for a row whose shares must be zeroed.
};

// Each mask is rewritten once, for all the Softmaxes that read it.
class MaskWriter {
 public:
  MaskWriter(NodeWriter& writer, const std::vector<const Node*>& producers, const WholeNumbers& whole)
      : writer_(writer), producers_(producers), whole_(whole) {}

  // A mask that only hides is worth a factor where that saves storing the scores.
  CodedMask rewrite(ValueId mask, int axis, const MaskFacts& facts, bool prefers_factor);

 private:
  // gain (value + shift)
  struct Term {
    ValueId value = -1;
    double gain = 1, shift = 0;
  };
  using Leaf = std::function<ValueId(const Term&)>;

  ValueId rebuilt(const Term& term, Binary::Kind join, const Leaf& leaf);
  std::vector<Term> parts_of(const Term& term) const;
  std::optional<double> hiding_depth(const Term& term, bool seen_to_hide) const;
  CodedMask as_factor(ValueId mask, int axis, double depth, EmptyRows empty_rows);
  CodedMask as_term(ValueId mask, int axis, const MaskFacts& facts);
  FloatTensor constant_of(const Term& term) const;

  NodeWriter& writer_;
  const std::vector<const Node*>& producers_;
  const WholeNumbers& whole_;
  std::map<std::tuple<ValueId, int, double, bool>, CodedMask> rewritten_;
};

}  // namespace nngen
