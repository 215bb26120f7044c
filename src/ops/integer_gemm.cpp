// x86 multiplies pairs of 16-bit numbers and adds each pair in one instruction, so the rows of b go in pairs.
#include "ops/integer_gemm.h"

#ifdef __x86_64__
#include <immintrin.h>

#include <algorithm>
#include <cstring>

namespace nngen {
namespace {

// Each set adds the products of a vector of pairs with one pair. The block of sums fills its registers.
struct Avx2Pairs {
  using Sums = __m256i;
  static constexpr int filters = 4, vectors = 2;
  [[gnu::target("avx2")]] static void add(Sums& sums, const Sums& pairs, int32_t weights) {
    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi32(weights)));
  }
};

struct Avx512Pairs {
  using Sums = __m512i;
  static constexpr int filters = 8, vectors = 2;
  [[gnu::target("avx512bw,avx512vnni")]] static void add(Sums& sums, const Sums& pairs, int32_t weights) {
    sums = _mm512_dpwssd_epi32(sums, pairs, _mm512_set1_epi32(weights));
  }
};

// With an odd k the last pair starts one row early, and has zeros there.
int first_of_pair(const IntegerProduct& product, int pair) { return std::min(2 * pair, product.k - 2); }

template <int Width>
void interleave(const IntegerProduct& product, int column, std::vector<uint32_t>& panel) {
  const int count = std::min(Width, product.n - column);
  for (int pair = 0; 2 * pair < product.k; ++pair) {
    const int16_t* first = product.b + int64_t{first_of_pair(product, pair)} * product.b_stride + column;
    uint16_t rows[2][Width]{};
    for (int row = 2 * pair + 1 == product.k ? 1 : 0; row < 2; ++row) {
      const int16_t* source = first + int64_t{row} * product.b_stride;
      count == Width ? std::memcpy(rows[row], source, sizeof rows[0])
                     : std::memcpy(rows[row], source, count * sizeof(int16_t));
    }
    uint32_t* out = &panel[int64_t{pair} * Width];
    for (int index = 0; index < Width; ++index) out[index] = rows[0][index] | uint32_t{rows[1][index]} << 16;
  }
}

template <typename Set>
void multiply_by_pairs(const IntegerProduct& product) {
  using Sums = typename Set::Sums;
  constexpr int width = Set::vectors * sizeof(Sums) / sizeof(int32_t);
  const int pairs = (product.k + 1) / 2;
  std::vector<uint32_t> panel(int64_t{pairs} * width);
  for (int column = 0; column < product.n; column += width) {
    interleave<width>(product, column, panel);
    for (int top = 0; top < product.m; top += Set::filters) {
      const int16_t* filters[Set::filters];
      for (int row = 0; row < Set::filters; ++row)
        filters[row] = product.a + int64_t{std::min(top + row, product.m - 1)} * product.k;
      Sums sums[Set::filters][Set::vectors]{};
      for (int pair = 0; pair < pairs; ++pair) {
        Sums inputs[Set::vectors];
#pragma GCC unroll 8
        for (int vector = 0; vector < Set::vectors; ++vector)
          std::memcpy(&inputs[vector], &panel[int64_t{pair} * width + vector * width / Set::vectors],
                      sizeof(Sums));
#pragma GCC unroll 8
        for (int row = 0; row < Set::filters; ++row) {
          int32_t weights = 0;
          std::memcpy(&weights, filters[row] + first_of_pair(product, pair), sizeof weights);
#pragma GCC unroll 8
          for (int vector = 0; vector < Set::vectors; ++vector)
            Set::add(sums[row][vector], inputs[vector], weights);
        }
      }
#pragma GCC unroll 8
      for (int row = 0; row < Set::filters; ++row) {
        const Sums finished[] = {sums[row][0], sums[row][1]};  // Apart, so that the sums stay in registers.
        static_assert(sizeof finished == sizeof sums[0]);
        if (top + row < product.m)
          std::memcpy(product.c + int64_t{top + row} * product.c_stride + column, finished,
                      std::min(width, product.n - column) * sizeof(int32_t));
      }
    }
  }
}

[[gnu::target("avx2"), gnu::flatten]] void multiply_in_avx2(const IntegerProduct& product) {
  multiply_by_pairs<Avx2Pairs>(product);
}

[[gnu::target("avx512bw,avx512vnni"), gnu::flatten]] void multiply_in_avx512(const IntegerProduct& product) {
  multiply_by_pairs<Avx512Pairs>(product);
}

}  // namespace
}  // namespace nngen
#endif

const std::vector<nngen::IntegerGemm>& nngen::integer_gemms() {
  static const std::vector<IntegerGemm> usable = [] {
    std::vector<IntegerGemm> found;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
      found.push_back(multiply_in_avx512);
    if (__builtin_cpu_supports("avx2")) found.push_back(multiply_in_avx2);
#endif
    return found;
  }();
  return usable;
}
