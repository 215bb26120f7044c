#include "import/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "graph/operator_kinds.h"
#include "graph/shape_rules.h"
#include "graph/weight_forms.h"
#include "import/fold.h"
#include "import/integer_arithmetic.h"
#include "passes/mask_terms.h"
#include "passes/passes.h"

namespace nngen {
namespace {

std::shared_ptr<const void> identity_of(const Operand& constant) {
  if (constant.reals) return constant.reals;
  return constant.integers;
}

std::shared_ptr<Coding> common_coding(const std::vector<Operand>& operands) {
  const std::shared_ptr<Coding>& first = operands.front().coding;
  const auto agrees = [&](const Operand& other) {
    return other.coding == first || (other.coding && first->grid && other.coding->grid == first->grid &&
                                     other.coding->type == first->type);
  };
  return first && std::ranges::all_of(operands, agrees) ? first : nullptr;
}

std::string without_code(const std::string& constant) {
  return fmt::format("{} holds a NaN or an infinity, for which the hardware has no code",
                     constant.empty() ? "a constant" : "the constant '" + constant + "'");
}

// An infinity may be a mask, so it is refused only once the masks are found.
void refuse_infinities(const Graph& graph) {
  std::vector<bool> checked(graph.values.size());
  const std::vector<bool> masks = find_softmax_terms(graph, SoftmaxOperands::masks);
  for (const Node& node : graph.nodes) {
    if (masks[node.output]) continue;
    for (const ValueId input : node.inputs) {
      const Value& value = graph.values[input];
      if (!value.constant || checked[input]) continue;
      checked[input] = true;
      if (std::ranges::any_of(value.constant->data, [](float x) { return std::isinf(x); }))
        refuse("node '{}': {}", node.sources.front(), without_code(value.name));
    }
  }
}

OperatorWork work_of(const Operator& op, const std::vector<Operand>& operands) {
  std::vector<Shape> shapes;
  shapes.reserve(operands.size());
  for (const Operand& operand : operands) shapes.push_back(operand.shape);
  return operator_work(op, shapes);
}

}  // namespace

Operand GraphBuilder::add_input(const std::string& name, const Shape& shape, ElementType type) {
  Operand input{shape, type, graph_.add_input(name, shape, type)};
  if (is_integer_type(type))
    input.coding = std::make_shared<Coding>(Coding{{}, type, static_cast<int>(graph_.inputs.size()) - 1});
  return input;
}

void GraphBuilder::add_output(const std::string& name, const Operand& given, ElementType type,
                              const std::optional<DetectionHead>& head) {
  set_source(name);
  const bool gives_codes = given.coding && given.coding->grid && given.coding->type == type;
  const Operand operand = gives_codes ? given : as_numbers(given);
  // Each output is the result of a node, and of no other port.
  const auto holds_operand = [&](const Port& port) { return port.value == operand.value; };
  const bool needs_copy = operand.is_constant() || std::ranges::any_of(graph_.inputs, holds_operand) ||
                          std::ranges::any_of(graph_.outputs, holds_operand);
  const Operand result = needs_copy ? apply_unfolded(Reshape{operand.shape}, {operand}) : operand;
  set_name(result, name);
  graph_.add_output(name, result.value, type);
  graph_.outputs.back().head = head;
  if (gives_codes) graph_.outputs.back().grid = given.coding->grid;
}

Operand GraphBuilder::as_numbers(const Operand& x) {
  Operand plain = x;
  const std::shared_ptr<Coding> coding = std::exchange(plain.coding, nullptr);
  if (coding) coding->undecided_input = -1;
  if (!coding || !coding->grid) return plain;
  const Grid grid = *coding->grid;
  const auto zero = static_cast<float>(grid.zero_point + code_offset(coding->type));
  const Operand codes = add(multiply(plain, Operand::scalar(1 / grid.scale)), Operand::scalar(zero));
  return apply(Grid{1, -code_offset(coding->type), grid.bits}.rounding(), {codes});
}

bool GraphBuilder::holds_reals(const Operand& x, const Grid& grid) {
  if (!x.coding) return false;
  if (const int input = std::exchange(x.coding->undecided_input, -1); input >= 0)
    graph_.inputs[input].grid = x.coding->grid = grid;
  return x.coding->grid == grid;
}

Graph GraphBuilder::finish() && {
  if (gather_masks(graph_)) remove_dead_nodes(graph_);
  refuse_infinities(graph_);
  // The operators within one of the model's nodes have no tensor of the model's to be named after.
  for (const Node& node : graph_.nodes) {
    std::string& name = graph_.values[node.output].name;
    if (name.empty()) name = fmt::format("{}.{}", node.sources.front(), node.output);
  }
  return std::move(graph_);
}

const WholeNumbers& GraphBuilder::whole_numbers() {
  whole_numbers_.follow(graph_);
  return whole_numbers_;
}

void GraphBuilder::set_name(const Operand& operand, const std::string& name) {
  if (operand.is_constant()) {
    constant_names_.emplace(identity_of(operand), name);
  } else if (graph_.values[operand.value].name.empty()) {
    graph_.values[operand.value].name = name;
  }
}

ValueId GraphBuilder::place(const Operand& operand) {
  if (!operand.is_constant()) return operand.value;
  const auto identity = identity_of(operand);
  if (const auto found = placed_.find(identity); found != placed_.end()) return found->second;
  const std::string& name = constant_names_[identity];
  const auto tensor = operand.as_reals();
  check_tensor_shape(tensor->shape);
  if (std::ranges::any_of(tensor->data, [](float value) { return std::isnan(value); }))
    throw DamagedModel(without_code(name));
  graph_.values.push_back({name, tensor->shape, tensor});
  return placed_[identity] = static_cast<ValueId>(graph_.values.size()) - 1;
}

// Plain floats, as a network that was trained for few levels may be exported. A handful of weights may be so
// by chance.
static bool has_few_levels(const Operand& weights) {
  constexpr int64_t fewest_in_a_filter = 8;
  const Shape& shape = weights.shape;
  return weights.is_stored && shape[0] > 1 && shape[1] > 1 &&
         element_count(shape) >= fewest_in_a_filter * shape[0] &&
         !steps_of_few_levels(*weights.as_reals()).empty();
}

Operand GraphBuilder::apply(const Operator& op, const std::vector<Operand>& operands) {
  if (operands.empty()) refuse("it has no operands");
  if (const auto* reduce = std::get_if<Reduce>(&op); reduce && reduce->axes.empty()) return operands.front();
  if (!std::ranges::all_of(operands, &Operand::is_constant)) return apply_unfolded(op, operands);
  budget.count_folded(work_of(op, operands));
  Operand result = fold_constants(op, operands);
  result.was_quantized = std::ranges::any_of(operands, &Operand::was_quantized);
  result.is_stored = operands.front().is_stored;
  return result;
}

Operand GraphBuilder::apply_unfolded(const Operator& op, const std::vector<Operand>& operands) {
  const std::shared_ptr<Coding> coding = keeps_codes(op) ? common_coding(operands) : nullptr;
  std::vector<ValueId> inputs;
  inputs.reserve(operands.size());
  for (const Operand& operand : operands) inputs.push_back(place(coding ? operand : as_numbers(operand)));
  const ValueId value = graph_.add_node(op, inputs, {source_});
  const OperatorWork work = work_of(op, operands);
  budget.count_node(work);
  std::visit(
      [&](const auto& kind) {
        if constexpr (requires { kind.own_share; })
          macs_ += kind.own_share * static_cast<double>(work.operations);
      },
      op);
  if (auto* conv = std::get_if<Conv>(&graph_.nodes.back().op))
    conv->quantized_weights = operands[1].was_quantized || has_few_levels(operands[1]);
  const auto computed = std::ranges::find_if_not(operands, &Operand::is_constant);
  Operand result{graph_.shape(value), (computed == operands.end() ? operands.front() : *computed).type,
                 value};
  result.coding = coding;
  return result;
}

Operand GraphBuilder::reshape(const Operand& x, const Shape& shape) {
  return shape == x.shape ? x : apply(Reshape{shape}, {x});
}

Operand GraphBuilder::with_rank(const Operand& x, int rank) {
  if (x.rank() > rank) refuse("the shape {} has more than {} axes", shape_text(x.shape), rank);
  Shape shape = x.shape;
  shape.insert(shape.begin(), rank - x.rank(), 1);
  return reshape(x, shape);
}

Operand GraphBuilder::transpose(const Operand& x, const std::vector<int>& permutation) {
  return apply(Transpose{permutation}, {x});
}

Operand GraphBuilder::expand(const Operand& x, const Shape& shape) {
  const Operand aligned = with_rank(x, static_cast<int>(shape.size()));
  return shape == aligned.shape ? aligned : apply(Expand{shape}, {aligned});
}

Operand GraphBuilder::slice(const Operand& x, int axis, int64_t start, int64_t size, int64_t step) {
  if (start == 0 && step == 1 && size == x.shape[axis]) return x;
  Slice op{Shape(x.rank(), 0), Shape(x.rank(), 1), x.shape};
  op.start[axis] = start;
  op.step[axis] = size > 1 ? step : 1;
  op.shape[axis] = size;
  return apply(op, {x});
}

Operand GraphBuilder::concat(std::vector<Operand> parts, int axis) {
  if (!std::ranges::all_of(parts, &Operand::is_constant)) {
    std::erase_if(parts, [](const Operand& part) { return element_count(part.shape) == 0; });
  }
  return parts.size() == 1 ? parts.front() : apply(Concat{axis}, parts);
}

Operand GraphBuilder::binary(Binary::Kind kind, const Operand& a, const Operand& b) {
  const bool on_integers = is_integer_type(a.type) && is_integer_type(b.type);
  if (kind == Binary::Kind::divide && on_integers && !(a.is_constant() && b.is_constant()))
    return integer_quotient(*this, a, b);
  const int rank = std::max(a.rank(), b.rank());
  return apply(Binary{kind}, {with_rank(a, rank), with_rank(b, rank)});
}

}  // namespace nngen
