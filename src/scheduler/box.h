#pragma once

#include <algorithm>
#include <compare>

#include "scheduler/kernel.h"

namespace nngen {

// A part of a kernel's loop nest, with one entry for each axis.
struct Box {
  Extents start, extent;
  std::strong_ordering operator<=>(const Box&) const =
      default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

// Cuts a box into pieces of at most `piece`, and visits them with the axes of `order` from outermost to
// innermost.
template <typename Visit>
void for_each_piece(const Box& whole, const Extents& piece, const AxisList& order, Visit visit) {
  Box box = whole;
  for (bool more = true; more;) {
    for (const int axis : order) {
      box.extent[axis] = std::min(piece[axis], whole.start[axis] + whole.extent[axis] - box.start[axis]);
    }
    visit(box);
    more = false;
    for (auto axis = order.rbegin(); axis != order.rend() && !more; ++axis) {
      box.start[*axis] += piece[*axis];
      more = box.start[*axis] < whole.start[*axis] + whole.extent[*axis];
      if (!more) box.start[*axis] = whole.start[*axis];
    }
  }
}

}  // namespace nngen
