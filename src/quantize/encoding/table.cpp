#include "quantize/encoding/table.h"

#include <numbers>

#include "quantize/encoding/fixed_point.h"

namespace nngen {
namespace {

constexpr int codes_per_segment = 256;
constexpr double segment_middle = (codes_per_segment - 1) / 2.0;
constexpr int half_table = Table::size / 2;

// Walks from `edge` towards `other` for as long as the function stays level.
double end_of_level_stretch(const RealFunction& function, double edge, double other, double tolerance) {
  constexpr int samples = 1024;
  const double level = function(edge), stride = (other - edge) / samples;
  for (int i = 1; i <= samples; ++i) {
    if (!(std::abs(function(edge + i * stride) - level) <= tolerance)) return edge + (i - 1) * stride;
  }
  return edge;
}

// The input codes of a segment, in the order in which its fraction grows.
struct SegmentCodes {
  double start, length;
};

SegmentCodes codes_of(int segment, Table::Spacing spacing) {
  if (spacing == Table::Spacing::uniform)
    return {1.0 * codes_per_segment * (segment - half_table), codes_per_segment};
  const bool is_mirrored = spacing == Table::Spacing::mirrored;
  const int per_octave = is_mirrored ? 8 : 16,
            width = (is_mirrored ? segment % half_table : segment) / per_octave;
  const double length = width == 0 ? 0 : std::ldexp(1.0 / per_octave, width - 1);
  const double start = length * (per_octave + segment % per_octave);
  return is_mirrored && segment >= half_table ? SegmentCodes{-1 - start, -length}
                                              : SegmentCodes{start, length};
}

double saturated(double code) {
  return std::isnan(code) ? 0 : std::clamp<double>(code, INT16_MIN, INT16_MAX);
}

Table::Segment segment_between(double start, double end) {
  const auto base = static_cast<int32_t>(round_half_up(saturated(start)));
  return {base, static_cast<int32_t>(round_half_up(saturated(end))) - base};
}

}  // namespace

Table::Spacing spacing_of(const TableDomain& domain) {
  if (domain.kind == TableDomain::Kind::logarithmic) return Table::Spacing::logarithmic;
  return domain.kind == TableDomain::Kind::mirrored ? Table::Spacing::mirrored : Table::Spacing::uniform;
}

Range where_function_varies(const RealFunction& function, Range range, double tolerance) {
  for (int refinement = 0; refinement < 2; ++refinement) {
    range.low = end_of_level_stretch(function, range.low, range.high, tolerance);
    range.high = end_of_level_stretch(function, range.high, range.low, tolerance);
  }
  return range;
}

TableDomain uniform_domain(const Range& range) {
  const double width = range.width() / (Table::size - 1);  // One segment is spare, to move zero onto a knot.
  const double first_knot = std::floor(range.low / width);
  return {width / codes_per_segment, INT16_MIN - first_knot * codes_per_segment};
}

TableDomain logarithmic_domain(double reach, bool negative) {
  const double step = std::exp2(std::ceil(std::log2(reach))) / (INT16_MAX + 1);
  return {negative ? -step : step, 0, TableDomain::Kind::logarithmic};
}

TableDomain mirrored_domain(double reach) {
  return {logarithmic_domain(reach, false).step, 0, TableDomain::Kind::mirrored};
}

TableDomain stepped_domain(const Grid& grid) {
  return {double{grid.scale} / codes_per_segment, codes_per_segment * grid.zero_point + segment_middle,
          TableDomain::Kind::stepped};
}

Table build_table(const RealFunction& function, const TableDomain& domain) {
  Table table{spacing_of(domain)};
  const auto at = [&](double code) { return saturated(function(domain.real(code))); };
  for (int index = 0; index < Table::size; ++index) {
    const auto [start, length] = codes_of(index, table.spacing);
    const bool is_stepped = domain.kind == TableDomain::Kind::stepped;
    if (std::abs(length) <= 1 || domain.kind == TableDomain::Kind::on_knots || is_stepped) {
      const double level = at(is_stepped ? start + segment_middle : start);
      table.segments[index] = segment_between(level, level);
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

double largest_table_error(const RealFunction& function, const TableDomain& domain, const Range& range) {
  constexpr int samples = 2039;  // A prime, so that they fall all over the segments.
  const Table table = build_table(function, domain);
  double largest = 0;
  for (int i = 0; i <= samples; ++i) {
    const double x = range.low + range.width() * i / samples;
    const auto code = static_cast<int32_t>(saturated(round_half_up(x / domain.step + domain.origin)));
    const double exact = saturated(function(x));
    largest = std::max(largest, std::abs(table.apply(code) - exact) - std::abs(exact) / 1000);
  }
  return largest;
}

}  // namespace nngen
