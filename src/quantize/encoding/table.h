#pragma once

#include <functional>

#include "base/range.h"
#include "graph/epilogue.h"
#include "graph/grid.h"

namespace nngen {

using RealFunction = std::function<double(double)>;

// What the 16-bit value after the channel scale means: real = step (code - origin).
struct TableDomain {
  // On knots, no input falls inside a segment. Stepped, all inputs of a segment stand for its middle.
  enum class Kind { uniform, on_knots, stepped, logarithmic, mirrored };
  double step = 1, origin = 0;
  Kind kind = Kind::uniform;

  double real(double code) const { return step * (code - origin); }
};

Table::Spacing spacing_of(const TableDomain& domain);

// The part of `range` outside which `function` stays within `tolerance` of its value at the nearer end.
Range where_function_varies(const RealFunction& function, Range range, double tolerance);

// Covers `range` with zero on a knot.
TableDomain uniform_domain(const Range& range);

// Covers zero to `reach`, or to minus `reach`, in steps of a power of two, which hold 1 exactly.
TableDomain logarithmic_domain(double reach, bool negative);

// Covers both sides of zero in the same way, so it is fine where an activation bends and coarse where it is
// straight.
TableDomain mirrored_domain(double reach);

// A segment for each code of an 8-bit grid, so that looking a value up rounds it.
TableDomain stepped_domain(const Grid& grid);

// `function` gives the table's output code, unrounded, for a real input.
Table build_table(const RealFunction& function, const TableDomain& domain);

// How far that table is from `function` over `range`, in output codes beyond a thousandth of the value.
double largest_table_error(const RealFunction& function, const TableDomain& domain, const Range& range);

}  // namespace nngen
