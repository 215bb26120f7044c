#pragma once

#include <cstdint>
#include <vector>

namespace nngen {

// c (m, n) = a (m, k) b (k, n), where the rows of b and c lie their strides apart. Needs k of 2 or more.
struct IntegerProduct {
  int m, n, k;
  const int16_t *a, *b;
  int b_stride;
  int32_t* c;
  int c_stride;
};
using IntegerGemm = void (*)(const IntegerProduct&);

// One for each set of vector instructions that this processor has, the quickest first. There may be none.
const std::vector<IntegerGemm>& integer_gemms();

}  // namespace nngen
