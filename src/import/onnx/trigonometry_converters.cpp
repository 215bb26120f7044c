// The circular and hyperbolic functions, each of which becomes one table.
#include <numbers>

#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

// A function of a node's input, written as a formula.
class Formula {
 public:
  Formula(GraphBuilder& builder, Operand value) : builder_(builder), value_(std::move(value)) {}

  Formula then(Unary::Kind kind, float alpha = 0, float beta = 0) const {
    return {builder_, builder_.apply(Unary{kind, alpha, beta}, {value_})};
  }
  Formula operator+(const Formula& other) const { return {builder_, builder_.add(value_, other.value_)}; }
  Formula operator*(const Formula& other) const {
    return {builder_, builder_.multiply(value_, other.value_)};
  }
  Formula operator+(float constant) const { return *this + Formula(builder_, Operand::scalar(constant)); }
  Formula operator*(float constant) const { return *this * Formula(builder_, Operand::scalar(constant)); }
  const Operand& value() const { return value_; }

 private:
  GraphBuilder& builder_;
  Operand value_;
};

Converter from_formula(Formula (*formula)(const Formula&)) {
  return [formula](Call& call) -> Results { return {formula({call.builder, call.input(0)}).value()}; };
}

Formula hyperbolic_cosine(const Formula& x) {
  return (x.then(Unary::Kind::exp) + (x * -1).then(Unary::Kind::exp)) * 0.5F;
}

// It is worked out on the magnitude, where nothing cancels.
Formula area_sine(const Formula& x) {
  using enum Unary::Kind;
  const Formula magnitude = x.then(abs);
  const Formula area = (magnitude + (x * x + 1).then(sqrt)).then(log);
  return area * (x.then(step, 0, 1) * 2 + -1);
}

Formula area_tangent(const Formula& x) {
  const Formula above = (x + 1).then(Unary::Kind::log);
  return (above + (x * -1 + 1).then(Unary::Kind::log) * -1) * 0.5F;
}

}  // namespace

Converters trigonometry_converters() {
  using Kind = Unary::Kind;
  using X = const Formula&;
  return {
      {"Acos", from_formula([](X x) { return x.then(Kind::asin) * -1 + std::numbers::pi_v<float> / 2; })},
      {"Acosh", from_formula([](X x) { return (x + (x * x + -1).then(Kind::sqrt)).then(Kind::log); })},
      {"Asin", from_formula([](X x) { return x.then(Kind::asin); })},
      {"Asinh", from_formula(area_sine)},
      {"Atan", from_formula([](X x) { return x.then(Kind::atan); })},
      {"Atanh", from_formula(area_tangent)},
      {"Cos", from_formula([](X x) { return x.then(Kind::cos); })},
      {"Cosh", from_formula(hyperbolic_cosine)},
      {"Sin", from_formula([](X x) { return x.then(Kind::sin); })},
      // A difference of exponentials would cancel near zero.
      {"Sinh", from_formula([](X x) { return x.then(Kind::tanh) * hyperbolic_cosine(x); })},
      {"Tan", from_formula([](X x) {
         const Formula sine = x.then(Kind::sin);
         return sine * x.then(Kind::cos).then(Kind::reciprocal);
       })},
  };
}

}  // namespace nngen::onnx_import
