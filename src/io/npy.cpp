#include "io/npy.h"

#include <fcntl.h>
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
#include "base/rows.h"
#include "base/shapes.h"
#include "io/files.h"
#include "io/half.h"
#include "io/image_file.h"
#include "io/yaml.h"

namespace nngen {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr size_t max_npy_header_bytes = 10'000;  // NumPy's own limit.

// Takes the header off the front of `bytes`.
NpyHeader take_npy_header(std::string_view& bytes) {
  if (!bytes.starts_with(npy_magic))
    refuse("it is not a .npy file; write it with numpy.save, or give a {} image", image_format_names);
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
std::vector<float> decode_elements(std::string_view bytes, bool big_endian) {
  const size_t count = bytes.size() / sizeof(Stored);
  std::vector<float> values(count);
  std::array<char, sizeof(Stored)> element;
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(element.data(), &bytes[i * sizeof(Stored)], sizeof(Stored));
    if (big_endian) std::reverse(element.begin(), element.end());
    values[i] = static_cast<float>(std::bit_cast<Stored>(element));
  }
  return values;
}

auto element_decoder(const NpyHeader& header) {
  static const std::map<std::string, decltype(&decode_elements<float>)> decoders = {
      {"f2", decode_elements<Half>},     {"f4", decode_elements<float>},    {"f8", decode_elements<double>},
      {"i1", decode_elements<int8_t>},   {"i2", decode_elements<int16_t>},  {"i4", decode_elements<int32_t>},
      {"i8", decode_elements<int64_t>},  {"u1", decode_elements<uint8_t>},  {"u2", decode_elements<uint16_t>},
      {"u4", decode_elements<uint32_t>}, {"u8", decode_elements<uint64_t>}, {"b1", decode_elements<uint8_t>}};
  const auto decoder = decoders.find(header.type.substr(1));
  if (decoder == decoders.end()) {
    refuse("its type '{}' is no plain number; save it with astype('float32')", header.type);
  }
  return decoder->second;
}

int64_t element_bytes(const NpyHeader& header) { return header.type.back() - '0'; }

void check_npy_data(const NpyHeader& header, size_t data_bytes) {
  element_decoder(header);
  auto promised = static_cast<double>(element_bytes(header));  // A product of sizes may pass 64 bits.
  for (const int64_t size : header.shape) promised *= static_cast<double>(size);
  if (promised == 0 || header.shape.size() > max_tensor_rank) check_size_limits(header.shape);
  if (promised != static_cast<double>(data_bytes))
    refuse("it has {} bytes of data where its header promises {:.0f}", data_bytes, promised);
}

FloatTensor decode_array(const NpyHeader& header, std::string_view data) {
  check_size_limits(header.shape);
  check_npy_data(header, data.size());
  FloatTensor tensor{header.shape, element_decoder(header)(data, header.type[0] == '>')};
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
std::string encode_elements(std::span<const float> values) {
  std::string bytes(values.size() * sizeof(Stored), 0);
  for (size_t i = 0; i < values.size(); ++i) {
    const Stored element = stored_value<Stored>(values[i]);
    std::memcpy(&bytes[i * sizeof(Stored)], &element, sizeof(Stored));
  }
  return bytes;
}

struct NpyEncoding {
  std::string_view type;
  std::string (*encode)(std::span<const float>);
};

NpyEncoding npy_encoding(ElementType type) {
  switch (type) {
    case ElementType::float16:
      return {"<f2", encode_elements<Half>};
    case ElementType::float32:
      return {"<f4", encode_elements<float>};
    case ElementType::float64:
      return {"<f8", encode_elements<double>};
    case ElementType::int4:  // NumPy has nothing smaller than a byte.
    case ElementType::int8:
      return {"|i1", encode_elements<int8_t>};
    case ElementType::uint4:
    case ElementType::uint8:
      return {"|u1", encode_elements<uint8_t>};
    case ElementType::int16:
      return {"<i2", encode_elements<int16_t>};
    case ElementType::uint16:
      return {"<u2", encode_elements<uint16_t>};
    case ElementType::int32:
      return {"<i4", encode_elements<int32_t>};
    case ElementType::int64:
      return {"<i8", encode_elements<int64_t>};
  }
  throw std::logic_error("an element type has no .npy form");
}

template <typename Read>
auto naming_the_array(const std::string& file, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("cannot read the array '{}': {}", file, error.what());
  }
}

// Fewer bytes come only at the end of the file.
std::string read_part(const Descriptor& file, int64_t offset, size_t count) {
  std::string bytes(count, 0);
  for (size_t done = 0; done < count;) {
    const ssize_t got = pread(file.number(), &bytes[done], count - done, offset + done);
    if (got < 0) refuse("{}", std::strerror(errno));
    if (got == 0) return bytes.substr(0, done);
    done += got;
  }
  return bytes;
}

}  // namespace

FloatTensor decode_npy(std::string_view bytes, const std::string& file) {
  return naming_the_array(file, [&] {
    const NpyHeader header = take_npy_header(bytes);
    return decode_array(header, bytes);
  });
}

NpyFile::NpyFile(std::filesystem::path path)
    : path_(std::move(path)),
      descriptor_(std::filesystem::is_regular_file(path_) ? open(path_.c_str(), O_RDONLY | O_CLOEXEC) : -1) {
  const bool can_seek = descriptor_.number() >= 0;
  std::string bytes = can_seek ? "" : read_file(path_);
  naming_the_array(path_, [&] {
    if (can_seek) bytes = read_part(descriptor_, 0, 2 * max_npy_header_bytes);
    std::string_view data = bytes;
    header_ = take_npy_header(data);
    data_offset_ = std::ssize(bytes) - std::ssize(data);
    const size_t data_bytes = can_seek ? std::filesystem::file_size(path_) - data_offset_ : data.size();
    check_npy_data(header_, data_bytes);
    if (!can_seek) {
      whole_ = decode_array(header_, data);
    } else if (header_.fortran_order) {
      if (element_count(shape()) > max_tensor_elements)
        refuse("it is too large for Fortran order; save it through numpy.ascontiguousarray");
      whole_ = decode_array(header_, read_part(descriptor_, data_offset_, data_bytes));
    }
  });
}

bool NpyFile::has_type(ElementType type) const {
  return header_.type.substr(1) == npy_encoding(type).type.substr(1);
}

std::vector<float> NpyFile::read(int64_t first, int64_t count) const {
  if (whole_) return {whole_->data.begin() + first, whole_->data.begin() + first + count};
  return naming_the_array(path_, [&] {
    const int64_t size = element_bytes(header_);
    const std::string bytes = read_part(descriptor_, data_offset_ + first * size, count * size);
    if (std::ssize(bytes) != count * size) refuse("it was cut short while it was read");
    return element_decoder(header_)(bytes, header_.type[0] == '>');
  });
}

std::string encode_npy_header(const Shape& shape, ElementType type) {
  std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", npy_encoding(type).type,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr int64_t preamble_bytes = 10;
  header.resize(round_up(preamble_bytes + std::ssize(header) + 1, 64) - preamble_bytes, ' ');
  header.back() = '\n';
  std::string bytes(npy_magic);
  bytes += {1, 0, static_cast<char>(header.size() & 255), static_cast<char>(header.size() >> 8)};
  return bytes + header;
}

std::string encode_npy_elements(std::span<const float> values, ElementType type) {
  return npy_encoding(type).encode(values);
}

std::string encode_npy(const FloatTensor& tensor, ElementType type) {
  return encode_npy_header(tensor.shape, type) + encode_npy_elements(tensor.data, type);
}

FloatTensor read_npy(const std::filesystem::path& path) { return decode_npy(read_file(path), path.string()); }

void write_npy(const std::filesystem::path& path, const FloatTensor& tensor, ElementType type) {
  write_file(path, encode_npy(tensor, type));
}

}  // namespace nngen
