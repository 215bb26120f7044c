#include "io/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

#include "base/error.h"
#include "base/integers.h"
#include "io/files.h"
#include "io/half.h"
#include "io/yaml.h"
#include "ops/movement.h"

namespace nngen {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr size_t max_npy_header_bytes = 10'000;  // NumPy's own limit.

struct NpyHeader {
  std::string type;  // Such as "<f4".
  bool fortran_order = false;
  Shape shape;
};

// Takes the header off the front of `bytes`.
NpyHeader take_npy_header(std::string_view& bytes) {
  if (!bytes.starts_with(npy_magic)) refuse("it is not a .npy file; write it with numpy.save");
  if (bytes.size() < 12) refuse("its header is cut short");
  if (bytes[6] < 1 || bytes[6] > 3) refuse("version {} of .npy is not supported", int{bytes[6]});
  const size_t start = bytes[6] == 1 ? 10 : 12;
  uint32_t length = 0;
  std::memcpy(&length, &bytes[8], start - 8);
  if (length > max_npy_header_bytes) refuse("its header has more than {} bytes", max_npy_header_bytes);
  if (start + length > bytes.size()) refuse("its header is cut short");

  // With its tuple as a list, the Python literal is YAML.
  std::string text(bytes.substr(start, length));
  std::replace(text.begin(), text.end(), '(', '[');
  std::replace(text.begin(), text.end(), ')', ']');
  bytes.remove_prefix(start + length);
  const YamlMap header = YamlMap::parse(text, "header", {"descr", "fortran_order", "shape"});
  return {header.text("descr"), header.flag("fortran_order"),
          header.integers("shape", 0, max_tensor_elements)};
}

template <typename Stored>
std::vector<float> decode_elements(std::string_view bytes, size_t count, bool big_endian) {
  if (bytes.size() != count * sizeof(Stored)) {
    refuse("it has {} bytes of data where its header promises {}", bytes.size(), count * sizeof(Stored));
  }
  std::vector<float> values(count);
  std::array<char, sizeof(Stored)> element;
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(element.data(), &bytes[i * sizeof(Stored)], sizeof(Stored));
    if (big_endian) std::reverse(element.begin(), element.end());
    values[i] = static_cast<float>(std::bit_cast<Stored>(element));
  }
  return values;
}

FloatTensor decode_array(std::string_view bytes) {
  static const std::map<std::string, decltype(&decode_elements<float>)> decoders = {
      {"f2", decode_elements<Half>},     {"f4", decode_elements<float>},    {"f8", decode_elements<double>},
      {"i1", decode_elements<int8_t>},   {"i2", decode_elements<int16_t>},  {"i4", decode_elements<int32_t>},
      {"i8", decode_elements<int64_t>},  {"u1", decode_elements<uint8_t>},  {"u2", decode_elements<uint16_t>},
      {"u4", decode_elements<uint32_t>}, {"u8", decode_elements<uint64_t>}, {"b1", decode_elements<uint8_t>}};
  const NpyHeader header = take_npy_header(bytes);
  check_size_limits(header.shape);
  const auto decoder = decoders.find(header.type.substr(1));
  if (decoder == decoders.end()) {
    refuse("its type '{}' is no plain number; save it with astype('float32')", header.type);
  }
  FloatTensor tensor{header.shape,
                     decoder->second(bytes, element_count(header.shape), header.type[0] == '>')};
  if (!header.fortran_order || tensor.data.empty()) return tensor;
  Shape strides = row_major_strides({header.shape.rbegin(), header.shape.rend()});
  std::reverse(strides.begin(), strides.end());
  return copy_strided(tensor, header.shape, strides);
}

template <typename Stored>
Stored stored_value(float value) {
  if constexpr (std::is_same_v<Stored, Half>) {
    return Half::nearest(value);
  } else if constexpr (std::is_integral_v<Stored>) {
    using Limits = std::numeric_limits<Stored>;
    if (value >= static_cast<float>(Limits::max())) return Limits::max();
    return value > static_cast<float>(Limits::min()) ? static_cast<Stored>(std::round(value)) : Limits::min();
  } else {
    return value;
  }
}

template <typename Stored>
std::string encode_array(const FloatTensor& tensor, std::string_view type) {
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                   fmt::join(tensor.shape, ", "), tensor.shape.size() == 1 ? "," : "");
  constexpr int64_t preamble_bytes = 10;
  header.resize(round_up(preamble_bytes + std::ssize(header) + 1, 64) - preamble_bytes, ' ');
  header.back() = '\n';
  std::string bytes(npy_magic);
  bytes += {1, 0, static_cast<char>(header.size() & 255), static_cast<char>(header.size() >> 8)};
  bytes += header;
  bytes.reserve(bytes.size() + tensor.data.size() * sizeof(Stored));
  for (const float value : tensor.data) {
    const auto element = std::bit_cast<std::array<char, sizeof(Stored)>>(stored_value<Stored>(value));
    bytes.append(element.data(), element.size());
  }
  return bytes;
}

}  // namespace

FloatTensor decode_npy(std::string_view bytes, const std::string& file) {
  try {
    return decode_array(bytes);
  } catch (const InputError& error) {
    refuse("cannot read the array '{}': {}", file, error.what());
  }
}

std::string encode_npy(const FloatTensor& tensor, ElementType type) {
  switch (type) {
    case ElementType::float16:
      return encode_array<Half>(tensor, "<f2");
    case ElementType::float32:
      return encode_array<float>(tensor, "<f4");
    case ElementType::float64:
      return encode_array<double>(tensor, "<f8");
    case ElementType::int4:  // NumPy has nothing smaller than a byte.
    case ElementType::int8:
      return encode_array<int8_t>(tensor, "|i1");
    case ElementType::uint4:
    case ElementType::uint8:
      return encode_array<uint8_t>(tensor, "|u1");
    case ElementType::int16:
      return encode_array<int16_t>(tensor, "<i2");
    case ElementType::uint16:
      return encode_array<uint16_t>(tensor, "<u2");
    case ElementType::int32:
      return encode_array<int32_t>(tensor, "<i4");
    case ElementType::int64:
      return encode_array<int64_t>(tensor, "<i8");
  }
  throw std::logic_error("an element type has no .npy form");
}

bool is_npy_of_type(std::string_view bytes, ElementType type) {
  const std::string sample = encode_npy({{}, {0}}, type);
  std::string_view sample_bytes = sample;
  return take_npy_header(bytes).type.substr(1) == take_npy_header(sample_bytes).type.substr(1);
}

FloatTensor read_npy(const std::filesystem::path& path) { return decode_npy(read_file(path), path.string()); }

void write_npy(const std::filesystem::path& path, const FloatTensor& tensor, ElementType type) {
  write_file(path, encode_npy(tensor, type));
}

}  // namespace nngen
