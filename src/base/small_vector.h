#pragma once

#pragma GCC diagnostic push
#ifndef __clang__  // GCC 12 loses track of which storage is in use.
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop

namespace nngen {

// A vector that needs no heap while it is short. Sizing makes millions of short lists.
template <typename Item, size_t usual_most = 8>
using SmallVector = boost::container::small_vector<Item, usual_most>;

}  // namespace nngen
