#pragma once

#include <functional>

#include "import/builder.h"

// Recurrent layers, unrolled. A sequence is (1, channels, steps, batch), and a state is one step of that.
namespace nngen {

struct GateFunction {
  std::function<Operand(const Operand&)> apply;
  std::optional<Unary::Kind> kind;  // If it is that Unary and no more.
};

// One direction of one layer. The names and the order of the gates are ONNX's.
struct RecurrentCell {
  enum class Kind { rnn, gru, lstm };
  Kind kind = Kind::rnn;
  Operand input_weights, state_weights;  // Constants of (gates x hidden, depth).
  Operand input_bias, state_bias;        // Constants of (gates x hidden).
  std::optional<Operand> peepholes;      // A constant of (3 x hidden).
  std::vector<GateFunction> functions;   // f, g and h.
  std::optional<float> clip;
  bool couples_input_and_forget = false;
  bool resets_after_product = false;
  bool runs_backwards = false;
};

struct Unrolled {
  Operand sequence;
  std::vector<Operand> states;  // The hidden state, and an LSTM's cell state.
};

// Each member of the batch has its length; past that, its results are zero and its states stay. One Conv
// projects all the inputs, and the Convs of the steps share their weights.
Unrolled unroll(GraphBuilder& builder, RecurrentCell cell, const Operand& x, std::vector<Operand> states,
                const Shape& lengths);

}  // namespace nngen
