#include "gen/text_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/names.h"

namespace nngen {

std::string text_table(std::string_view alignment, const TextRows& rows) {
  std::vector<size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      text += fmt::format(fmt::runtime(alignment[i] == 'r' ? "  {:>{}}" : "  {:<{}}"), row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return printable(text);
}

std::string with_commas(int64_t number) {
  return (number < 0 ? "-" : "") + fmt::to_string(fmt::group_digits(std::abs(number)));
}

}  // namespace nngen
