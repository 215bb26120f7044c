#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace nngen::fuzz {

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }
  bool one_in(size_t count) { return below(count) == 0; }

  int64_t integer() {
    if (!one_in(4)) return static_cast<int64_t>(below(10)) - 2;
    if (one_in(8)) return one_in(2) ? INT64_MIN : INT64_MAX;
    const int64_t size = (int64_t{1} << below(one_in(4) ? 63 : 33)) - static_cast<int64_t>(below(2));
    return one_in(4) ? -size : size;
  }

  float real() {
    using Limits = std::numeric_limits<float>;
    constexpr std::array sizes{0.0F,
                               Limits::denorm_min(),
                               1e-30F,
                               1e-6F,
                               0.5F,
                               1.0F,
                               3.0F,
                               1e6F,
                               1e30F,
                               Limits::max(),
                               Limits::infinity(),
                               Limits::quiet_NaN()};
    const float size = sizes[below(sizes.size())];
    return one_in(4) ? -size : size;
  }

 private:
  std::mt19937 random_;
};

inline void mutate_bytes(std::string& bytes) {
  const size_t size = bytes.size();
  bytes.resize(size + 16);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
}

}  // namespace nngen::fuzz
