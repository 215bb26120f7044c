#include "quantize/layers/scalar_function.h"

#include "base/overloaded.h"
#include "ops/elementwise.h"

namespace nngen {
namespace {

std::optional<Ramp> unary_ramp(const Unary& op) {
  if (op.kind == Unary::Kind::clip) return Ramp{1, 0, {std::min(op.alpha, op.beta), op.beta}};
  if (op.kind == Unary::Kind::hard_sigmoid) return Ramp{op.alpha, op.beta, {0, 1}};
  return std::nullopt;
}

std::optional<Ramp> binary_ramp(const Binary& op, double constant, bool constant_is_left) {
  switch (op.kind) {
    case Binary::Kind::add:
      return Ramp{1, constant};
    case Binary::Kind::subtract:
      return constant_is_left ? Ramp{-1, constant} : Ramp{1, -constant};
    case Binary::Kind::multiply:
      return Ramp{constant, 0};
    default:
      return std::nullopt;
  }
}

template <typename Predicate>
bool has_unary(const ScalarFunction& function, Predicate predicate) {
  return std::ranges::any_of(function.instructions, [&](const auto& instruction) {
    const auto* unary = std::get_if<Unary>(&instruction.op);
    return unary && predicate(*unary);
  });
}

}  // namespace

Ramp Ramp::then(const Ramp& next) const {
  const auto through = [&](double x) {
    return next.clamp.clamp((next.gain == 0 ? 0 : next.gain * x) + next.offset);
  };
  return {gain * next.gain, offset * next.gain + next.offset,
          Range{}.with(through(clamp.low)).with(through(clamp.high))};
}

double ScalarFunction::operator()(double x) const {
  std::vector<double> registers{x};
  registers.reserve(instructions.size() + 1);
  for (const Instruction& step : instructions) {
    const double left = registers[step.left], right = registers[step.right];
    registers.push_back(std::visit(Overloaded{[](float constant) -> double { return constant; },
                                              [&](const Unary& op) { return evaluate(op, left); },
                                              [&](const Binary& op) { return evaluate(op, left, right); }},
                                   step.op));
  }
  return registers.back();
}

std::optional<Ramp> ScalarFunction::as_ramp() const {
  const auto constant_in = [&](int index) {
    return index == 0 ? nullptr : std::get_if<float>(&instructions[index - 1].op);
  };
  std::vector<Ramp> registers(1);
  for (const Instruction& step : instructions) {
    const float *left = constant_in(step.left), *right = constant_in(step.right);
    std::optional<Ramp> next;
    if (std::holds_alternative<float>(step.op)) next = Ramp{};
    if (const auto* unary = std::get_if<Unary>(&step.op)) next = unary_ramp(*unary);
    if (const auto* binary = std::get_if<Binary>(&step.op); binary && (left || right)) {
      next = binary_ramp(*binary, left ? *left : *right, left != nullptr);
    }
    if (!next) return std::nullopt;
    registers.push_back(registers[left ? step.right : step.left].then(*next));
  }
  return registers.back();
}

ScalarFunction ScalarFunction::without_last_rounding() const {
  const bool ends_in_rounding = !instructions.empty() && grid_of(instructions.back().op);
  return {{instructions.begin(), instructions.end() - (ends_in_rounding ? 1 : 0)}};
}

std::optional<Grid> ScalarFunction::first_rounding() const {
  // A clip before the rounding does not matter, as the two commute.
  for (int index = 0; index < std::ssize(instructions); ++index) {
    const auto* unary = std::get_if<Unary>(&instructions[index].op);
    if (!unary || instructions[index].left != index) break;
    if (unary->kind == Unary::Kind::clip) continue;
    const auto reads_earlier = [&](const Instruction& later) {
      return !std::holds_alternative<float>(later.op) && std::min(later.left, later.right) <= index;
    };
    if (unary->kind != Unary::Kind::round8 ||
        std::any_of(instructions.begin() + index + 1, instructions.end(), reads_earlier))
      break;
    return grid_of(*unary);
  }
  return std::nullopt;
}

bool ScalarFunction::rounds() const {
  return has_unary(*this, [](const Unary& op) { return grid_of(op).has_value(); });
}

bool ScalarFunction::is_steep_near_zero() const {
  return has_unary(*this, [](const Unary& op) {
    using enum Unary::Kind;
    return op.kind == log || op.kind == sqrt || op.kind == reciprocal || (op.kind == power && op.alpha < 1);
  });
}

}  // namespace nngen
