#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nngen {

using TextRows = std::vector<std::vector<std::string>>;

// Indented columns. `alignment` has an 'l' or an 'r' for each.
std::string text_table(std::string_view alignment, const TextRows& rows);

std::string with_commas(int64_t number);  // "1,234,567"

}  // namespace nngen
