#include "base/parallel.h"

#include <cblas.h>

#include <algorithm>
#include <future>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] int blas_thread_shutdown_();  // Only its builds with threads have this.

namespace nngen {
namespace {

constexpr int64_t cost_worth_a_thread = 200'000;

thread_local bool is_in_parallel = false;

}  // namespace

// OpenBLAS's own threads spin, which is ten times slower on a busy machine, so we take their place. The
// library links a private copy of it, so the process's own OpenBLAS keeps its threads.
int take_over_threads() {
  static const int count = [] {
    const int threads = openblas_get_num_threads();
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
    return threads;
  }();
  return count;
}

void in_parallel(int64_t count, int64_t cost_each, const std::function<void(int64_t, int64_t)>& work) {
  const int64_t most_threads = take_over_threads();
  const int64_t threads = std::min({most_threads, count, count * cost_each / cost_worth_a_thread});
  if (threads <= 1 || is_in_parallel) return work(0, count);
  std::vector<std::future<void>> shares;
  for (int64_t thread = 0; thread < threads; ++thread) {
    shares.push_back(std::async(std::launch::async, [&, thread] {
      is_in_parallel = true;
      work(count * thread / threads, count * (thread + 1) / threads);
    }));
  }
  for (std::future<void>& share : shares) share.get();
}

}  // namespace nngen
