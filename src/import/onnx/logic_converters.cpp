// Comparisons and masks.
#include <algorithm>
#include <cmath>

#include "graph/shape_rules.h"
#include "import/logic.h"
#include "import/numbering.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

template <Relation comparison>
Results convert_comparison(Call& call) {
  return {compare(call.builder, comparison, call.input(0), call.input(1))};
}

Results convert_not(Call& call) { return {logical_not(call.builder, call.input(0))}; }
Results convert_and(Call& call) { return {logical_and(call.builder, call.input(0), call.input(1))}; }
Results convert_or(Call& call) { return {logical_or(call.builder, call.input(0), call.input(1))}; }

// Codes stand for finite values, so only a constant can pass such a test.
Operand test_not_finite(Call& call, const std::function<bool(float)>& test) {
  const Operand& x = call.input(0);
  IntegerTensor truth{{}, {0}};
  if (x.reals) {
    truth = {x.shape};
    std::ranges::transform(x.reals->data, std::back_inserter(truth.data), test);
  }
  return call.builder.expand(Operand::constant(std::move(truth), ElementType::uint8), x.shape);
}

Results convert_is_nan(Call& call) {
  return {test_not_finite(call, [](float x) { return std::isnan(x); })};
}

Results convert_is_inf(Call& call) {
  const bool negative = call.flag("detect_negative", true), positive = call.flag("detect_positive", true);
  return {test_not_finite(call, [&](float x) { return std::isinf(x) && (x < 0 ? negative : positive); })};
}

// A constant this far from zero stands for "absent", and would leave the other branch no codes.
constexpr float absent_magnitude = 1e4F;

bool stands_for_absent(const Operand& branch) {
  return branch.reals &&
         std::ranges::any_of(branch.reals->data, [](float x) { return std::abs(x) >= absent_magnitude; });
}

// Hiding a score is adding a mask to it, which the Softmax then takes apart from the scores.
Operand hide_scores(Call& call, const Operand& hidden, const Operand& absent, const Operand& scores) {
  const auto [low, high] = std::ranges::minmax(absent.reals->data);
  if (low != high || low > 0 || !call.ends_in_softmax) {
    refuse(
        "a computed condition picks the constant {}, which leaves other values no precision; use a constant "
        "near them, or apply a mask just before its Softmax",
        -low > high ? low : high);
  }
  constexpr float swamping_any_score = -1e30F;
  GraphBuilder& builder = call.builder;
  const bool is_zero =
      scores.reals && std::ranges::all_of(scores.reals->data, [](float x) { return x == 0; });
  const Operand mask = additive_mask(builder, hidden, is_zero ? low : std::min(low, swamping_any_score));
  return builder.expand(is_zero ? mask : builder.add(scores, mask), joint_shape({hidden, absent, scores}));
}

Results convert_where(Call& call) {
  const Operand &condition = call.input(0), &a = call.input(1), &b = call.input(2);
  if (!condition.is_constant() && stands_for_absent(a)) return {hide_scores(call, condition, a, b)};
  if (!condition.is_constant() && stands_for_absent(b))
    return {hide_scores(call, logical_not(call.builder, condition), b, a)};
  return {choose(call.builder, condition, a, b)};
}

Results convert_trilu(Call& call) {
  const Operand& x = call.input(0);
  if (x.rank() < 2) refuse("its input is not a matrix");
  const Operand* k = call.optional_input(1);
  const int64_t diagonal = k ? call.builder.reshape(*k, {}).as_integers().data[0] : 0;
  const Operand kept =
      compare(call.builder, call.flag("upper", true) ? Relation::greater_or_equal : Relation::less_or_equal,
              diagonal_numbers(call.builder, x.shape), whole_number(diagonal));
  return {choose(call.builder, kept, x, x.integers ? whole_number(0) : Operand::scalar(0))};
}

Results convert_eye_like(Call& call) {
  const Operand& x = call.input(0);
  if (x.rank() != 2) refuse("its input is not a matrix");
  const auto wanted = call.attribute<int64_t>("dtype");
  const std::optional<ElementType> type = wanted ? element_type(*wanted) : x.type;
  if (!type) refuse("the type {} is not supported", data_type_name(wanted.value_or(0)));
  const Operand eye = compare(call.builder, Relation::equal, diagonal_numbers(call.builder, x.shape),
                              whole_number(call.integer("k", 0)));
  return {is_integer_type(*type) ? Operand::constant(eye.as_integers(), *type)
                                 : Operand::constant(*eye.as_reals(), *type)};
}

Results convert_one_hot(Call& call) {
  GraphBuilder& builder = call.builder;
  const Operand &indices = call.input(0), values = builder.reshape(call.input(2), {2});
  if (!is_integer_type(indices.type)) refuse("its indices must be integers");
  const float size = builder.reshape(call.input(1), {}).as_reals()->data[0];
  if (!(size >= 1 && size <= max_tensor_elements)) refuse("its depth {} is out of range", size);
  const auto depth = static_cast<int64_t>(size);
  const int axis = resolve_axis(call.integer("axis", -1), indices.rank() + 1);
  Shape column = indices.shape, row(indices.rank() + 1, 1);
  column.insert(column.begin() + axis, 1);
  row[axis] = depth;
  const Operand from_end = compare(builder, Relation::less, indices, whole_number(0));
  Operand places = builder.add(indices, builder.multiply(from_end, whole_number(depth)));
  places.type = indices.type;
  const Operand hot = compare(builder, Relation::equal, builder.reshape(places, column),
                              builder.reshape(counting(builder, depth), row));
  return {choose(builder, hot, builder.slice(values, 0, 1, 1), builder.slice(values, 0, 0, 1))};
}

}  // namespace

Converters logic_converters() {
  using enum Relation;
  return {
      {"And", convert_and},
      {"Equal", convert_comparison<equal>},
      {"EyeLike", convert_eye_like},
      {"Greater", convert_comparison<greater>},
      {"GreaterOrEqual", convert_comparison<greater_or_equal>},
      {"IsInf", convert_is_inf},
      {"IsNaN", convert_is_nan},
      {"Less", convert_comparison<less>},
      {"LessOrEqual", convert_comparison<less_or_equal>},
      {"Not", convert_not},
      {"OneHot", convert_one_hot},
      {"Or", convert_or},
      {"Trilu", convert_trilu},
      {"Where", convert_where},
      {"Xor", convert_comparison<not_equal>},
  };
}

}  // namespace nngen::onnx_import
