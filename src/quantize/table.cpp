#include "quantize/table.h"

#include <numbers>

#include "quantize/fixed_point.h"

namespace nngen {
namespace {

constexpr int codes_per_segment = 256;
constexpr int segments_per_octave = 16;

// Walks from `edge` towards `other` for as long as the function stays level.
double end_of_level_stretch(const RealFunction& function, double edge, double other, double tolerance) {
  constexpr int samples = 1024;
  const double level = function(edge), stride = (other - edge) / samples;
  for (int i = 1; i <= samples; ++i) {
    if (!(std::abs(function(edge + i * stride) - level) <= tolerance)) return edge + (i - 1) * stride;
  }
  return edge;
}

double first_code(int segment, bool logarithmic) {
  constexpr int zero_segment = Table::size / 2;
  if (!logarithmic) return codes_per_segment * (segment - zero_segment);
  const double mantissa = 1 + static_cast<double>(segment % segments_per_octave) / segments_per_octave;
  return std::ldexp(mantissa, segment / segments_per_octave - 1);
}

double saturated(double code) {
  return std::isnan(code) ? 0 : std::clamp<double>(code, INT16_MIN, INT16_MAX);
}

Table::Segment segment_between(double start, double end) {
  const auto base = static_cast<int32_t>(round_half_up(saturated(start)));
  return {base, static_cast<int32_t>(round_half_up(saturated(end))) - base};
}

}  // namespace

Range where_function_varies(const RealFunction& function, Range range, double tolerance) {
  for (int refinement = 0; refinement < 2; ++refinement) {
    range.low = end_of_level_stretch(function, range.low, range.high, tolerance);
    range.high = end_of_level_stretch(function, range.high, range.low, tolerance);
  }
  return range;
}

TableDomain uniform_domain(const Range& range, bool integer_knots) {
  double width = range.width() / (Table::size - 1);  // One segment is spare, to move zero onto a knot.
  if (integer_knots) width = std::exp2(std::ceil(std::log2(range.width() / (Table::size - 3))));
  const double first_knot = std::floor(range.low / width) - (integer_knots ? 1 : 0);
  return {width / codes_per_segment, INT16_MIN - first_knot * codes_per_segment};
}

TableDomain logarithmic_domain(double reach, bool negative) {
  const double step = std::exp2(std::ceil(std::log2(reach))) / (INT16_MAX + 1);
  return {negative ? -step : step, 0, TableDomain::Kind::logarithmic};
}

Table build_table(const RealFunction& function, const TableDomain& domain) {
  Table table{.logarithmic = domain.kind == TableDomain::Kind::logarithmic};
  const auto at = [&](double code) { return saturated(function(domain.real(code))); };
  for (int index = 0; index < Table::size; ++index) {
    const bool below_one = table.logarithmic && index < segments_per_octave;
    const double start = below_one ? 0 : first_code(index, table.logarithmic);
    const double length = first_code(index + 1, table.logarithmic) - start;
    if (below_one || length <= 1 || domain.kind == TableDomain::Kind::on_knots) {
      table.segments[index] = segment_between(at(start), at(start));
      continue;
    }
    // The line through the Chebyshev nodes errs half as much as a chord, and ignores a jump on a knot.
    constexpr double inset = (1 - 1 / std::numbers::sqrt2) / 2;
    const double left = at(start + inset * length), right = at(start + (1 - inset) * length);
    const double overhang = (right - left) * inset / (1 - 2 * inset);
    table.segments[index] = segment_between(left - overhang, right + overhang);
  }
  return table;
}

}  // namespace nngen
