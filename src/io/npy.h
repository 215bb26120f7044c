#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "graph/graph.h"

// NumPy's .npy files.
namespace nngen {

// Takes booleans, integers and floats of either byte order, in C or Fortran order, and casts them to float.
FloatTensor read_npy(const std::filesystem::path& path);
FloatTensor decode_npy(std::string_view bytes, const std::string& file);

bool is_npy_of_type(std::string_view bytes, ElementType type);  // For bytes that decode_npy took.

// For an integer type, values are rounded and saturated.
void write_npy(const std::filesystem::path& path, const FloatTensor& tensor,
               ElementType type = ElementType::float32);
std::string encode_npy(const FloatTensor& tensor, ElementType type = ElementType::float32);

}  // namespace nngen
