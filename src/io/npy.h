#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/tensor.h"
#include "io/descriptor.h"

// NumPy's .npy files.
namespace nngen {

// Takes booleans, integers and floats of either byte order, in C or Fortran order, and casts them to float.
FloatTensor read_npy(const std::filesystem::path& path);
FloatTensor decode_npy(std::string_view bytes, const std::string& file);

struct NpyHeader {
  std::string type;  // Such as "<f4".
  bool fortran_order = false;
  Shape shape;
};

// An array that is read in parts, and so may be larger than memory. One in Fortran order or from a pipe has
// to be held whole.
class NpyFile {
 public:
  explicit NpyFile(std::filesystem::path path);

  const Shape& shape() const { return header_.shape; }
  bool has_type(ElementType type) const;
  std::vector<float> read(int64_t first, int64_t count) const;  // Counts elements in C order.

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
  NpyHeader header_;
  int64_t data_offset_ = 0;
  std::optional<FloatTensor> whole_;
};

// For an integer type, values are rounded and saturated.
void write_npy(const std::filesystem::path& path, const FloatTensor& tensor,
               ElementType type = ElementType::float32);
std::string encode_npy(const FloatTensor& tensor, ElementType type = ElementType::float32);
// A file is its header followed by its elements.
std::string encode_npy_header(const Shape& shape, ElementType type);
std::string encode_npy_elements(std::span<const float> values, ElementType type);

}  // namespace nngen
