#pragma once

#include <cstdint>
#include <span>

#include "base/tensor.h"

namespace nngen {

// Between a tensor's codes and the bytes of its region. Bytes between the codes are left as they are.
// Both refuse strides that lead out of the region.
void pack_codes(const CodeTensor& codes, int bits, const Shape& byte_strides, std::span<uint8_t> region);
CodeTensor unpack_codes(const Shape& shape, int bits, const Shape& byte_strides,
                        std::span<const uint8_t> region);

}  // namespace nngen
