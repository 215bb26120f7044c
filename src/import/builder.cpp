#include "import/builder.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "import/fold.h"
#include "ops/shape_rules.h"

namespace nngen {
namespace {

std::shared_ptr<const void> identity_of(const Operand& constant) {
  if (constant.reals) return constant.reals;
  return constant.integers;
}

}  // namespace

Operand GraphBuilder::add_input(const std::string& name, const Shape& shape, ElementType type) {
  return {shape, type, graph_.add_input(name, shape, type)};
}

void GraphBuilder::add_output(const std::string& name, const Operand& operand, ElementType type) {
  // Each output is the result of a node, and of no other port.
  const auto holds_operand = [&](const Port& port) { return port.value == operand.value; };
  const bool needs_copy = operand.is_constant() || std::ranges::any_of(graph_.inputs, holds_operand) ||
                          std::ranges::any_of(graph_.outputs, holds_operand);
  set_source(name);
  const Operand result = needs_copy ? apply_unfolded(Reshape{operand.shape}, {operand}) : operand;
  set_name(result, name);
  graph_.add_output(name, result.value, type);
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
  if (!std::ranges::all_of(tensor->data, [](float value) { return std::isfinite(value); })) {
    refuse("{} holds a NaN or an infinity, for which the hardware has no code",
           name.empty() ? "a constant" : "the constant '" + name + "'");
  }
  graph_.values.push_back({name, tensor->shape, tensor});
  return placed_[identity] = static_cast<ValueId>(graph_.values.size()) - 1;
}

Operand GraphBuilder::apply(const Operator& op, const std::vector<Operand>& operands) {
  if (operands.empty()) refuse("it has no operands");
  if (std::ranges::all_of(operands, &Operand::is_constant)) return fold_constants(op, operands);
  return apply_unfolded(op, operands);
}

Operand GraphBuilder::apply_unfolded(const Operator& op, const std::vector<Operand>& operands) {
  std::vector<ValueId> inputs;
  inputs.reserve(operands.size());
  for (const Operand& operand : operands) inputs.push_back(place(operand));
  const ValueId value = graph_.add_node(op, inputs, {source_});
  const auto computed = std::ranges::find_if_not(operands, &Operand::is_constant);
  return {graph_.shape(value), (computed == operands.end() ? operands.front() : *computed).type, value};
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
  if (kind == Binary::Kind::divide && on_integers && !(a.is_constant() && b.is_constant())) {
    refuse("division of computed integers is not supported; cast them to float");
  }
  const int rank = std::max(a.rank(), b.rank());
  return apply(Binary{kind}, {with_rank(a, rank), with_rank(b, rank)});
}

}  // namespace nngen
