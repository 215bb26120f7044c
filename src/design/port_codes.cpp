#include "design/port_codes.h"

#include "base/error.h"

namespace nngen {
namespace {

// Calls visit(index, byte offset) for each element, in row-major order.
template <typename Visit>
void for_each_code(const Shape& shape, int bits, const Shape& strides, int64_t region_bytes, Visit visit) {
  if (strides.size() != shape.size())
    refuse("a port's strides do not match its shape; build the design again");
  Shape position(shape.size(), 0);
  int64_t offset = 0;
  for (int64_t index = 0, count = element_count(shape); index < count; ++index) {
    if (offset < 0 || offset + bits / 8 > region_bytes) {
      refuse("a port's strides lead out of its region; build the design again");
    }
    visit(index, offset);
    for (size_t axis = shape.size(); axis-- > 0;) {
      offset += strides[axis];
      if (++position[axis] < shape[axis]) break;
      offset -= strides[axis] * shape[axis];
      position[axis] = 0;
    }
  }
}

}  // namespace

void pack_codes(const CodeTensor& codes, int bits, const Shape& byte_strides, std::span<uint8_t> region) {
  for_each_code(codes.shape, bits, byte_strides, std::ssize(region), [&](int64_t index, int64_t offset) {
    region[offset] = static_cast<uint8_t>(codes.data[index]);
    if (bits == 16) region[offset + 1] = static_cast<uint8_t>(codes.data[index] >> 8);
  });
}

CodeTensor unpack_codes(const Shape& shape, int bits, const Shape& byte_strides,
                        std::span<const uint8_t> region) {
  CodeTensor codes{shape, std::vector<int16_t>(element_count(shape))};
  for_each_code(shape, bits, byte_strides, std::ssize(region), [&](int64_t index, int64_t offset) {
    codes.data[index] = bits == 16 ? static_cast<int16_t>(region[offset] | region[offset + 1] << 8)
                                   : int16_t{static_cast<int8_t>(region[offset])};
  });
  return codes;
}

}  // namespace nngen
