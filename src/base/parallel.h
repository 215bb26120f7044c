#pragma once

#include <cstdint>
#include <functional>

namespace nngen {

// Gives their count. The sooner it is called, the less time is lost to threads that spin.
int take_over_threads();

// Calls work(first, last) on ranges that tile 0..count, on as many threads as `cost_each` simple operations
// an item pay for. The cut depends on the machine, so no result may depend on it.
void in_parallel(int64_t count, int64_t cost_each, const std::function<void(int64_t, int64_t)>& work);

}  // namespace nngen
