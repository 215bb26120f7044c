#include "import/recurrent.h"

#include <algorithm>

#include "base/rows.h"
#include "import/composites.h"

namespace nngen {
namespace {

using States = std::vector<Operand>;

class Unroller {
 public:
  Unroller(GraphBuilder& builder, RecurrentCell cell)
      : builder_(builder), cell_(std::move(cell)), hidden_(cell_.state_weights.shape[1]) {
    if (has_one_gate_function()) double_candidate();
    const int64_t gates = cell_.state_weights.shape[0] / hidden_;
    const int64_t leading = cell_.kind == RecurrentCell::Kind::gru ? 2 : gates;
    gate_filters_ = {rows(cell_.state_weights, 0, leading), zero_bias(builder, leading * hidden_)};
    if (cell_.kind == RecurrentCell::Kind::gru) {
      // Only the candidate's bias can be subject to the reset gate.
      candidate_filters_ = {rows(cell_.state_weights, 2, 1),
                            builder.slice(cell_.state_bias, 0, 2 * hidden_, hidden_)};
      cell_.state_bias = builder.concat(
          {builder.slice(cell_.state_bias, 0, 0, 2 * hidden_), zero_bias(builder, hidden_)}, 0);
    }
    if (cell_.peepholes) cell_.peepholes = builder.reshape(*cell_.peepholes, {1, 3 * hidden_, 1, 1});
  }

  Unrolled run(const Operand& x, States states, const Shape& lengths) {
    const int64_t steps = x.shape[2];
    projected_ = product(x, {rows(cell_.input_weights, 0, cell_.input_weights.shape[0] / hidden_),
                             builder_.add(cell_.input_bias, cell_.state_bias)});
    std::vector<Operand> results;
    for (int64_t done = 0; done < steps; ++done) {
      step_ = cell_.runs_backwards ? steps - 1 - done : done;
      const Operand active = longer_than(lengths, step_);
      if (!is_all(active, 0)) {
        const States next = next_states(states);
        for (size_t i = 0; i < states.size(); ++i) states[i] = chosen(active, next[i], states[i]);
      }
      results.push_back(times(states[0], active));
    }
    if (cell_.runs_backwards) std::ranges::reverse(results);
    for (Operand& state : states) state = times(state, longer_than(lengths, 0));
    return {builder_.concat(std::move(results), 2), std::move(states)};
  }

 private:
  struct Filters {
    Operand weights, bias;
  };

  static bool is_all(const Operand& x, float value) {
    return x.reals && std::ranges::count(x.reals->data, value) == std::ssize(x.reals->data);
  }

  static Operand longer_than(const Shape& lengths, int64_t step) {
    FloatTensor mask{{1, 1, 1, std::ssize(lengths)}};
    for (const int64_t length : lengths) mask.data.push_back(length > step ? 1 : 0);
    return Operand::constant(std::move(mask));
  }

  // The hardware holds two tables. As tanh(x) = 2 sigmoid(2 x) - 1, one serves all four gates of an LSTM.
  bool has_one_gate_function() const {
    return cell_.kind == RecurrentCell::Kind::lstm && !cell_.peepholes && !cell_.clip &&
           cell_.functions[0].kind == Unary::Kind::sigmoid && cell_.functions[1].kind == Unary::Kind::tanh;
  }

  void double_candidate() {
    FloatTensor factors = filled_tensor<float>({4 * hidden_}, 1);
    std::fill(factors.data.end() - hidden_, factors.data.end(), 2.0F);
    const Operand of_biases = Operand::constant(std::move(factors));
    const Operand of_weights = builder_.reshape(of_biases, {4 * hidden_, 1});
    for (Operand* bias : {&cell_.input_bias, &cell_.state_bias}) *bias = builder_.multiply(*bias, of_biases);
    for (Operand* weights : {&cell_.input_weights, &cell_.state_weights})
      *weights = builder_.multiply(*weights, of_weights);
  }

  Operand rows(const Operand& weights, int64_t first_gate, int64_t gates) {
    return builder_.reshape(builder_.slice(weights, 0, first_gate * hidden_, gates * hidden_),
                            {gates * hidden_, weights.shape[1], 1, 1});
  }

  // These skip the work that a state of zeros or a full batch makes needless. `a` has the result's shape.
  Operand plus(const Operand& a, const Operand& b) {
    if (is_all(b, 0)) return a;
    return is_all(a, 0) && a.shape == b.shape ? b : builder_.add(a, b);
  }
  Operand minus(const Operand& a, const Operand& b) {
    return is_all(b, 0) ? a : builder_.binary(Binary::Kind::subtract, a, b);
  }
  Operand times(const Operand& a, const Operand& b) {
    if (is_all(a, 0) || is_all(b, 0)) return builder_.expand(Operand::scalar(0), a.shape);
    return is_all(b, 1) ? a : builder_.multiply(a, b);
  }
  Operand chosen(const Operand& mask, const Operand& a, const Operand& b) {
    return is_all(mask, 1) ? a : plus(times(a, mask), times(b, complement(mask)));
  }

  Operand complement(const Operand& x) {
    return builder_.binary(Binary::Kind::subtract, Operand::scalar(1), x);
  }
  Operand product(const Operand& x, const Filters& filters) {
    return builder_.apply(Conv{}, {x, filters.weights, filters.bias});
  }
  Operand gate(const Operand& gates, int64_t index, int64_t count = 1) {
    return builder_.slice(gates, 1, index * hidden_, count * hidden_);
  }
  Operand projection(int64_t first_gate, int64_t gates) {
    return builder_.apply(
        Slice{{0, first_gate * hidden_, step_, 0}, Shape(4, 1), {1, gates * hidden_, 1, projected_.shape[3]}},
        {projected_});
  }
  Operand activated(int function, const Operand& x) {
    return cell_.functions[function].apply(
        cell_.clip ? builder_.apply(Unary{Unary::Kind::clip, -*cell_.clip, *cell_.clip}, {x}) : x);
  }

  States next_states(const States& states) {
    const Operand inputs = projection(0, gate_filters_.weights.shape[0] / hidden_);
    const Operand sums = plus(product(states[0], gate_filters_), inputs);
    if (cell_.kind == RecurrentCell::Kind::lstm) return next_of_lstm(sums, states[1]);
    if (cell_.kind == RecurrentCell::Kind::gru) return {next_of_gru(activated(0, sums), states[0])};
    return {activated(0, sums)};
  }

  Operand next_of_gru(const Operand& gates, const Operand& hidden) {
    const Operand update = gate(gates, 0), reset = gate(gates, 1);
    const Operand recalled = cell_.resets_after_product ? times(product(hidden, candidate_filters_), reset)
                                                        : product(times(hidden, reset), candidate_filters_);
    const Operand change = minus(activated(1, plus(recalled, projection(2, 1))), hidden);
    return plus(times(complement(update), change), hidden);
  }

  States next_of_lstm(const Operand& sums, const Operand& memory) {
    constexpr int64_t input = 0, output = 1, forget = 2, candidate = 3;
    const bool at_once = has_one_gate_function();
    const Operand gates = cell_.peepholes ? sums : activated(0, gate(sums, 0, at_once ? 4 : 3));
    const auto opened = [&](int64_t index, const Operand& seen) {
      if (!cell_.peepholes) return gate(gates, index);
      return activated(0, plus(times(seen, gate(*cell_.peepholes, index)), gate(sums, index)));
    };
    const Operand admitted = opened(input, memory);
    const Operand news = at_once ? builder_.add(builder_.multiply(gate(gates, candidate), Operand::scalar(2)),
                                                Operand::scalar(-1))
                                 : activated(1, gate(sums, candidate));
    const Operand added = times(news, admitted);
    const Operand kept = cell_.couples_input_and_forget ? complement(admitted) : opened(forget, memory);
    const Operand next = plus(times(kept, memory), added);
    const Operand shown = opened(output, next);
    return {times(cell_.functions[2].apply(next), shown), next};
  }

  GraphBuilder& builder_;
  RecurrentCell cell_;
  int64_t hidden_;
  Filters gate_filters_, candidate_filters_;
  Operand projected_;
  int64_t step_ = 0;
};

}  // namespace

Unrolled unroll(GraphBuilder& builder, RecurrentCell cell, const Operand& x, std::vector<Operand> states,
                const Shape& lengths) {
  return Unroller(builder, std::move(cell)).run(x, std::move(states), lengths);
}

}  // namespace nngen
