#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/epilogue.h"
#include "graph/graph.h"
#include "graph/operator_kinds.h"
#include "quantize/layers/repeats.h"
#include "quantize/layers/scalar_function.h"

namespace nngen {

// gain x + offset, with one pair for all elements or one for each index of an axis.
struct ChannelAffine {
  struct Term {
    double gain = 1, offset = 0;
  };
  std::vector<Term> terms{Term{}};
  int axis = 1;

  const Term& at(size_t channel) const { return terms[terms.size() == 1 ? 0 : channel]; }
};

struct Activation {
  ScalarFunction function;
  ValueId input = -1;
};

// own_gain own + operand_gain operand, or own_gain own operand.
struct Mixing {
  Mix kind = Mix::add;
  ValueId own = -1, operand = -1;
  double own_gain = 1, operand_gain = 1;
};

// A layer in real numbers: core, channels, activation, mixing, last function, clamp. Its ValueIds name the
// float values that it passes through, whose calibrated ranges set its scales.
struct FusedLayer {
  Operator core = Reduce{};  // A sum over no axes is element-wise.
  std::vector<ValueId> inputs;
  std::shared_ptr<const FloatTensor> weights, bias;  // Of a Conv.
  ValueId core_result = -1;                          // Of a Conv.
  ChannelAffine channels;
  std::optional<Activation> activation;
  std::optional<Mixing> mixing;
  std::optional<Activation> last_function;  // Of the mixed value, in place of an activation.
  Range clamp = Range::everything();
  std::optional<Unary::Kind> to_whole;  // Floor, ceil or round, which a step of 1 in the output then does.
  ValueId output = -1;
  std::vector<std::string> sources;
  std::vector<double> weight_steps;  // For each filter, if the weights have been rounded already.

  std::vector<ValueId> reads() const {
    std::vector<ValueId> all = inputs;
    if (mixing) all.push_back(mixing->operand);
    return all;
  }
};

// A float network cut into layers. No constant has more than one reader.
struct Plan {
  std::vector<Value> values;
  std::vector<FusedLayer> layers;
  std::vector<Port> inputs, outputs;
  Grids grids;
  std::vector<std::optional<Range>> whole;  // For each value that holds whole numbers, its bounds.
  std::set<ValueId> powers;                 // See Hints.
  bool may_mirror_tables = true;
  int most_lowest_weights = 0;  // See QuantizeOptions.
  Repeats repeats;
  std::vector<ValueId> originals;  // For each value, itself or the one that it is a duplicate of.

  ValueId duplicate(ValueId value) {
    values.push_back(Value(values[value]));
    originals.push_back(value);
    grids.emplace_back();
    whole.push_back(std::optional(whole[value]));
    return static_cast<ValueId>(values.size()) - 1;
  }
};

}  // namespace nngen
