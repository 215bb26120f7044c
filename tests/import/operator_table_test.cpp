#include <gtest/gtest.h>

#include <regex>
#include <sstream>

#include "import/onnx/call.h"
#include "io/files.h"

namespace nngen {

TEST(OperatorTable, NamesEachConverterOnce) {
  std::multiset<std::string> documented, converted;
  const std::regex name("`([\\w.]+)`");
  std::istringstream page(read_file(NNGEN_SOURCE_DIR "/docs/operators.md"));
  for (std::string line; std::getline(page, line);) {
    if (!line.starts_with("| `")) continue;
    const std::string cell = line.substr(0, line.find('|', 1));
    documented.insert(std::sregex_token_iterator(cell.begin(), cell.end(), name, 1), {});
  }
  for (const auto& [type, converter] : onnx_import::all_converters()) converted.insert(type);
  EXPECT_EQ(documented, converted);
}

}  // namespace nngen
