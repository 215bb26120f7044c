#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace nngen {

// 64 lower-case hexadecimal digits.
std::string sha256_hex(std::string_view bytes);

// Of the files' bytes, one after the other.
std::string sha256_of_files(const std::vector<std::filesystem::path>& files);

}  // namespace nngen
