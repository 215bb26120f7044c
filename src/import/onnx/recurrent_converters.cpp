// RNN, GRU and LSTM.
#include <algorithm>
#include <cctype>

#include "graph/shape_rules.h"
#include "import/onnx/call.h"
#include "import/recurrent.h"

namespace nngen::onnx_import {
namespace {

using CellKind = RecurrentCell::Kind;

// The operator that does an activation, and the defaults of the alpha and beta that it takes.
struct GateFunctionRule {
  const char* type;
  std::vector<float> defaults;
  std::optional<Unary::Kind> kind;
};

const GateFunctionRule& gate_function_rule(const std::string& name) {
  static const std::map<std::string, GateFunctionRule> rules{
      {"affine", {"Affine", {1, 0}}},
      {"elu", {"Elu", {1}}},
      {"hardsigmoid", {"HardSigmoid", {0.2F, 0.5F}}},
      {"leakyrelu", {"LeakyRelu", {0.01F}}},
      {"relu", {"Relu"}},
      {"scaledtanh", {"ScaledTanh", {1, 1}}},
      {"sigmoid", {"Sigmoid", {}, Unary::Kind::sigmoid}},
      {"softplus", {"Softplus"}},
      {"softsign", {"Softsign"}},
      {"tanh", {"Tanh", {}, Unary::Kind::tanh}},
      {"thresholdedrelu", {"ThresholdedRelu", {1}}},
  };
  std::string lower = name;
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto found = rules.find(lower);
  if (found == rules.end()) refuse("the activation '{}' is none of ONNX's", name);
  return found->second;
}

Operand apply_gate_function(Call& call, const std::string& type, const std::vector<float>& numbers,
                            const Operand& x) {
  GraphBuilder& builder = call.builder;
  const auto scaled = [&](const Operand& y, float factor) {
    return builder.multiply(y, Operand::scalar(factor));
  };
  if (type == "Affine") return builder.add(scaled(x, numbers[0]), Operand::scalar(numbers[1]));
  if (type == "ScaledTanh")
    return scaled(builder.apply(Unary{Unary::Kind::tanh}, {scaled(x, numbers[1])}), numbers[0]);
  ModelNode node{.type = type};
  for (size_t i = 0; i < numbers.size(); ++i) node.attributes[i == 0 ? "alpha" : "beta"] = numbers[i];
  Call inner(builder, call.opset, node, {&x});
  return converter_for(type)(inner).front();
}

// Of all directions. Each takes the next alpha and beta, if it has a use for them.
std::vector<GateFunction> read_gate_functions(Call& call, const std::vector<std::string>& usual,
                                              int64_t directions) {
  std::vector<std::string> names;
  for (int64_t direction = 0; direction < directions; ++direction)
    names.insert(names.end(), usual.begin(), usual.end());
  const size_t needed = names.size();
  names = call.attribute<std::vector<std::string>>("activations").value_or(names);
  if (needed == 1 && names.size() == 2) names.pop_back();  // RNN's default has two, whatever the direction.
  if (names.size() != needed) refuse("it has {} activations, and needs {}", names.size(), needed);

  std::array<std::vector<float>, 2> given{
      call.attribute<std::vector<float>>("activation_alpha").value_or(std::vector<float>{}),
      call.attribute<std::vector<float>>("activation_beta").value_or(std::vector<float>{})};
  std::vector<GateFunction> functions;
  for (const std::string& name : names) {
    const GateFunctionRule& rule = gate_function_rule(name);
    std::vector<float> numbers = rule.defaults;
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (given[i].empty()) continue;
      numbers[i] = given[i].front();
      given[i].erase(given[i].begin());
    }
    functions.push_back({[&call, &rule, numbers](const Operand& x) {
                           return apply_gate_function(call, rule.type, numbers, x);
                         },
                         rule.kind});
  }
  return functions;
}

class RecurrentReader {
 public:
  RecurrentReader(Call& call, CellKind kind) : call_(call), builder_(call.builder), cell_{kind} {}

  Results convert() {
    const Operand x = read_sequence();
    read_attributes();
    read_parameters(x.shape[1]);
    const Shape lengths = read_lengths(x.shape[2]);
    std::vector<Operand> initial{read_state(5, "initial_h")};
    if (cell_.kind == CellKind::lstm) initial.push_back(read_state(6, "initial_c"));

    std::vector<std::vector<Operand>> results(1 + initial.size());  // For each output, by direction.
    for (int64_t direction = 0; direction < directions_; ++direction) {
      std::vector<Operand> states = initial;
      for (Operand& state : states) state = builder_.slice(state, 0, direction, 1);
      const Unrolled unrolled = unroll(builder_, cell_for(direction), x, std::move(states), lengths);
      results[0].push_back(unrolled.sequence);
      for (size_t i = 0; i < initial.size(); ++i) results[1 + i].push_back(unrolled.states[i]);
    }
    Results outputs{sequence_output(results[0])};
    for (size_t i = 1; i < results.size(); ++i) outputs.push_back(state_output(results[i]));
    return outputs;
  }

 private:
  Operand read_sequence() {
    const int64_t layout = call_.integer("layout", 0);
    if (layout != 0 && layout != 1) refuse("the attribute layout = {} is not supported", layout);
    batch_first_ = layout == 1;
    const Operand& x = call_.input(0);
    if (x.rank() != 3 || element_count(x.shape) == 0)
      refuse("its input has the shape {}, and needs three axes, none empty", shape_text(x.shape));
    batch_ = x.shape[batch_first_ ? 0 : 1];
    return builder_.transpose(builder_.with_rank(x, 4),
                              batch_first_ ? std::vector{0, 3, 2, 1} : std::vector{0, 3, 1, 2});
  }

  void read_attributes() {
    const auto [directions, backwards] = call_.choice<std::pair<int, bool>>(
        "direction", {{"forward", {1, false}}, {"reverse", {1, true}}, {"bidirectional", {2, false}}});
    directions_ = directions;
    cell_.runs_backwards = backwards;
    cell_.clip = call_.attribute<float>("clip");
    if (cell_.clip && !(*cell_.clip > 0)) refuse("the attribute clip = {} must be positive", *cell_.clip);
    std::vector<std::string> usual{"Tanh"};
    if (cell_.kind == CellKind::gru) {
      gates_ = 3;
      usual = {"Sigmoid", "Tanh"};
      cell_.resets_after_product = call_.flag("linear_before_reset");
    } else if (cell_.kind == CellKind::lstm) {
      gates_ = 4;
      usual = {"Sigmoid", "Tanh", "Tanh"};
      cell_.couples_input_and_forget = call_.flag("input_forget");
    }
    cell_.functions = read_gate_functions(call_, usual, directions_);
  }

  void read_parameters(int64_t depth) {
    call_.input(1);
    const Operand& recurrent = call_.input(2);
    if (recurrent.rank() != 3 || element_count(recurrent.shape) == 0)
      refuse("R has the shape {}, and needs three axes, none empty", shape_text(recurrent.shape));
    hidden_ = recurrent.shape[2];
    if (const int64_t stated = call_.integer("hidden_size", hidden_); stated != hidden_)
      refuse("the attribute hidden_size = {} does not suit R of {}", stated, shape_text(recurrent.shape));
    cell_.input_weights = read_constant(1, "W", {directions_, gates_ * hidden_, depth});
    cell_.state_weights = read_constant(2, "R", {directions_, gates_ * hidden_, hidden_});
    const Operand biases = read_constant(3, "B", {directions_, 2 * gates_ * hidden_});
    cell_.input_bias = builder_.slice(biases, 1, 0, gates_ * hidden_);
    cell_.state_bias = builder_.slice(biases, 1, gates_ * hidden_, gates_ * hidden_);
    if (cell_.kind != CellKind::lstm) return;
    const Operand peepholes = read_constant(7, "P", {directions_, 3 * hidden_});
    if (std::ranges::any_of(peepholes.as_reals()->data, [](float weight) { return weight != 0; }))
      cell_.peepholes = peepholes;
  }

  Operand read_or_zeros(size_t index, const char* name, const Shape& shape) {
    const Operand* given = call_.optional_input(index);
    if (!given) return builder_.expand(Operand::scalar(0), shape);
    if (given->shape != shape)
      refuse("{} has the shape {}, and needs {}", name, shape_text(given->shape), shape_text(shape));
    return *given;
  }

  Operand read_constant(size_t index, const char* name, const Shape& shape) {
    Operand operand = read_or_zeros(index, name, shape);
    if (!operand.is_constant())
      refuse("{} is computed, and a recurrent layer's weights must be constant", name);
    return operand;
  }

  Shape read_lengths(int64_t steps) {
    Shape lengths(batch_, steps);
    const Operand* given = call_.optional_input(4);
    if (!given) return lengths;
    if (!given->is_constant())
      refuse(
          "sequence_lens is computed, and the hardware runs a fixed number of steps; make it constant or "
          "leave it out");
    lengths = read_or_zeros(4, "sequence_lens", {batch_}).as_integers().data;
    for (const int64_t length : lengths) {
      if (length < 0 || length > steps)
        refuse("sequence_lens holds {}, and there are {} steps", length, steps);
    }
    return lengths;
  }

  // As (directions, hidden, 1, batch).
  Operand read_state(size_t index, const char* name) {
    const Operand state = read_or_zeros(
        index, name,
        batch_first_ ? Shape{batch_, directions_, hidden_} : Shape{directions_, batch_, hidden_});
    return builder_.transpose(builder_.with_rank(state, 4),
                              batch_first_ ? std::vector{2, 3, 0, 1} : std::vector{1, 3, 0, 2});
  }

  RecurrentCell cell_for(int64_t direction) {
    RecurrentCell cell = cell_;
    const auto pick = [&](Operand& all) {
      all = builder_.reshape(builder_.slice(all, 0, direction, 1), {all.shape.begin() + 1, all.shape.end()});
    };
    for (Operand* all : {&cell.input_weights, &cell.state_weights, &cell.input_bias, &cell.state_bias})
      pick(*all);
    if (cell.peepholes) pick(*cell.peepholes);
    const int64_t count = std::ssize(cell_.functions) / directions_;
    cell.functions.assign(cell_.functions.begin() + direction * count,
                          cell_.functions.begin() + (direction + 1) * count);
    cell.runs_backwards |= direction == 1;
    return cell;
  }

  // The directions lie side by side in memory, as a next layer reads them.
  Operand sequence_output(const std::vector<Operand>& parts) {
    const Operand rows = builder_.transpose(builder_.concat(parts, 1), {0, 2, 3, 1});
    return builder_.transpose(builder_.reshape(rows, {rows.shape[1], batch_, directions_, hidden_}),
                              batch_first_ ? std::vector{1, 0, 2, 3} : std::vector{0, 2, 1, 3});
  }

  Operand state_output(const std::vector<Operand>& parts) {
    const Operand rows = builder_.transpose(builder_.concat(parts, 0),
                                            batch_first_ ? std::vector{2, 3, 0, 1} : std::vector{2, 0, 3, 1});
    return builder_.reshape(rows, {rows.shape.begin() + 1, rows.shape.end()});
  }

  Call& call_;
  GraphBuilder& builder_;
  RecurrentCell cell_;  // Of all directions, which are the first axis of its constants.
  bool batch_first_ = false;
  int64_t batch_ = 1, directions_ = 1, gates_ = 1, hidden_ = 1;
};

template <CellKind Kind>
Results convert_recurrent(Call& call) {
  return RecurrentReader(call, Kind).convert();
}

}  // namespace

Converters recurrent_converters() {
  return {
      {"GRU", convert_recurrent<CellKind::gru>},
      {"LSTM", convert_recurrent<CellKind::lstm>},
      {"RNN", convert_recurrent<CellKind::rnn>},
  };
}

}  // namespace nngen::onnx_import
