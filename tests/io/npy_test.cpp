#include "io/npy.h"

#include <cmath>

#include "tests/support/refusal.h"

namespace nngen {
namespace {

using namespace std::string_literals;

std::string npy_bytes(const std::string& type, const std::string& shape, const std::string& data,
                      const std::string& fortran = "False") {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran, shape);
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::vector<float> npy_values(const std::string& bytes) { return decode_npy(bytes, "a.npy").data; }

TEST(Npy, WritesNumPysLayout) {
  const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(encode_npy({{2}, {1.6F, -1e9F}}, ElementType::int16),
            "\x93NUMPY\1\0\x76\0"s + header + std::string(117 - header.size(), ' ') + "\n\2\0\0\x80"s);
}

TEST(Npy, EveryTypeAndRankComesBack) {
  using enum ElementType;
  for (const ElementType type : {float16, float32, float64, int8, uint8, int16, int32, int64}) {
    for (const FloatTensor& tensor : {FloatTensor{{}, {7}}, FloatTensor{{2, 1, 2}, {0, 1, 100, 127}}}) {
      EXPECT_EQ(decode_npy(encode_npy(tensor, type), "a.npy"), tensor);
    }
  }
}

TEST(Npy, HalvesKeepSubnormalsAndRoundToEven) {
  const float tiny = std::ldexp(1.0F, -24);
  EXPECT_EQ(npy_values(npy_bytes("<f2", "3,", "\x00\xC0\x01\x00\xFF\x7B"s)),
            (std::vector<float>{-2, tiny, 65504}));
  EXPECT_EQ(npy_values(encode_npy({{5}, {2049, 2051, 3 * tiny, 4095.5, -7e4}}, ElementType::float16)),
            (std::vector<float>{2048, 2052, 3 * tiny, 4096, -INFINITY}));
}

TEST(Npy, HonoursByteOrderAndFortranOrder) {
  EXPECT_EQ(npy_values(npy_bytes(">i2", "2,", "\x01\x02\xFF\xFE")), (std::vector<float>{258, -2}));
  EXPECT_EQ(npy_values(npy_bytes("|u1", "2, 3", "\1\4\2\5\3\6", "True")),
            (std::vector<float>{1, 2, 3, 4, 5, 6}));
}

TEST(Npy, RefusesWhatIsCutShortOrTooLarge) {
  const std::string whole = npy_bytes("<i2", "2,", "abcd");
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_REFUSAL(npy_values(whole.substr(0, size)), "a.npy");
  EXPECT_REFUSAL(npy_values("\x93NUMPY\2\0\xFF\xFF\xFF\x7F{"s), "more than 10000 bytes");
  EXPECT_REFUSAL(npy_values(npy_bytes("<f4", "100000, 100000, 100000", "")), "a.npy");
  EXPECT_REFUSAL(npy_values(npy_bytes("<f4", "-1,", "")), "shape");
  EXPECT_REFUSAL(npy_values(npy_bytes("<c8", "1,", "12345678")), "'<c8' is no plain number");
}

}  // namespace
}  // namespace nngen
