#include "ops/elementwise.h"

#include <cmath>

#include "base/error.h"
#include "base/rounding.h"
#include "graph/grid.h"
#include "graph/shape_rules.h"
#include "ops/broadcast.h"

namespace nngen {
namespace {

constexpr auto larger_of = [](auto a, auto b) { return a < b ? b : a; };
constexpr auto smaller_of = [](auto a, auto b) { return b < a ? b : a; };

// Hands the operator's function to `use`, so that a loop over a tensor holds no switch.
template <typename Real, typename Use>
auto with_function(const Unary& op, Use use) {
  const Real alpha = op.alpha, beta = op.beta, zero = 0, one = 1;
  using enum Unary::Kind;
  switch (op.kind) {
    case clip:
      return use([=](Real x) { return smaller_of(larger_of(x, alpha), beta); });
    case leaky_relu:  // A choice of factor vectorises; a choice of product does not.
      return use([=](Real x) { return x * (x < 0 ? alpha : one); });
    case hard_sigmoid:
      return use([=](Real x) { return smaller_of(larger_of(alpha * x + beta, zero), one); });
    case elu:
      return use([=](Real x) { return x < 0 ? alpha * std::expm1(x) : x; });
    case power:
      return use([=](Real x) { return std::pow(x, alpha); });
    case sigmoid:
      return use([](Real x) { return 1 / (1 + std::exp(-x)); });
    case tanh:
      return use([](Real x) { return std::tanh(x); });
    case softplus:
      return use([=](Real x) { return larger_of(x, zero) + std::log1p(std::exp(-std::abs(x))); });
    case erf:
      return use([](Real x) { return std::erf(x); });
    case exp:
      return use([](Real x) { return std::exp(x); });
    case log:
      return use([](Real x) { return std::log(x); });
    case sqrt:
      return use([](Real x) { return std::sqrt(x); });
    case reciprocal:
      return use([](Real x) { return 1 / x; });
    case abs:
      return use([](Real x) { return std::abs(x); });
    case floor:
      return use([](Real x) { return std::floor(x); });
    case ceil:
      return use([](Real x) { return std::ceil(x); });
    case round8:
    case round16:
      return use([grid = grid_of(op).value_or(Grid{})](Real x) { return grid.nearest(x); });
    case step:
      return use([=](Real x) { return x > alpha ? one : x == alpha ? beta : zero; });
    case round:
      return use([](Real x) { return nearest_whole(x); });
    case sin:
      return use([](Real x) { return std::sin(x); });
    case cos:
      return use([](Real x) { return std::cos(x); });
    case asin:
      return use([](Real x) { return std::asin(x); });
    case atan:
      return use([](Real x) { return std::atan(x); });
  }
  throw std::logic_error("every Unary kind has a function");
}

template <typename Use>
auto with_function(const Binary& op, Use use) {
  using enum Binary::Kind;
  switch (op.kind) {
    case add:
      return use(std::plus<>());
    case subtract:
      return use(std::minus<>());
    case multiply:
      return use(std::multiplies<>());
    case divide:
      return use(std::divides<>());
    case min:
      return use(smaller_of);
    case max:
      return use(larger_of);
    case gate:
      return use([](auto open, auto x) { return open == 0 ? open : open * x; });
  }
  throw std::logic_error("every Binary kind has a function");
}

}  // namespace

float evaluate(const Unary& op, float x) {
  return with_function<float>(op, [x](auto function) { return function(x); });
}

double evaluate(const Unary& op, double x) {
  return with_function<double>(op, [x](auto function) { return function(x); });
}

FloatTensor evaluate(const Unary& op, const FloatTensor& x) {
  return with_function<float>(op, [&x](auto function) {
    auto result = filled_tensor<float>(x.shape);
    in_parallel(std::ssize(x.data), 2, [&](int64_t first, int64_t last) {
      fill_row(result.data.data() + first, last - first,
               [function, in = x.data.data() + first](int64_t i) { return function(in[i]); });
    });
    return result;
  });
}

float evaluate(const Binary& op, float a, float b) {
  return with_function(op, [=](auto function) { return function(a, b); });
}

double evaluate(const Binary& op, double a, double b) {
  return with_function(op, [=](auto function) { return function(a, b); });
}

FloatTensor evaluate(const Binary& op, const FloatTensor& a, const FloatTensor& b) {
  return with_function(op, [&](auto function) { return broadcast_map(a, b, function); });
}

}  // namespace nngen
