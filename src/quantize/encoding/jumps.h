#pragma once

#include "quantize/encoding/table.h"
#include "quantize/layers/scalar_function.h"

// Tables for functions with steps in them, which must give no value from within a jump.
namespace nngen {

// For an input of whole numbers. A bias moves those only by whole steps, so the centre is one of them.
TableDomain whole_number_domain(const Range& range);

// A domain with a knot on the function's first jump, or none if no jump exceeds `tolerance`. The
// function varies within `range`, and `reach` is the magnitude that 16 bits of its input hold.
std::optional<TableDomain> domain_around_jump(const ScalarFunction& function, Range range, double reach,
                                              double tolerance);

// The function with each step decided once for a whole segment, so that no segment holds a jump.
RealFunction decided_by_segment(const ScalarFunction& function, const TableDomain& domain);

}  // namespace nngen
