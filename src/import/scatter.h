#pragma once

#include "import/builder.h"

namespace nngen {

// The first `depth` axes of `data` number its rows. Row i of `updates` goes to row places[i], which it
// replaces or is joined with. Computed tensors are cut into views, which a Concat puts together.
Operand scatter_rows(GraphBuilder& builder, const Operand& data, int depth, const Shape& places,
                     const Operand& updates, std::optional<Binary::Kind> joining);

}  // namespace nngen
