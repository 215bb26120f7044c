#include "import/onnx/side_files.h"

#include <algorithm>

#include "base/error.h"

namespace nngen::onnx_import {
namespace {

namespace fs = std::filesystem;

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

}  // namespace

fs::path find_side_file(const fs::path& model, const std::string& location) {
  const fs::path given = fs::canonical(fs::absolute(model).parent_path()),
                 real = fs::canonical(model).parent_path();
  bool is_named_inside = false;
  for (const fs::path& folder : {given, real}) {
    const fs::path named = (folder / location).lexically_normal();
    if (!lies_within(named, folder)) continue;
    is_named_inside = true;
    std::error_code error;
    fs::path path = fs::canonical(named, error);
    if (error || !fs::is_regular_file(path, error)) continue;
    if (lies_within(path, given) || lies_within(path, real)) return path;
    refuse("its side file '{}' is a link that leads outside the model's folder; put a copy beside the model",
           location);
  }
  refuse("its side file '{}' {}; put it beside the model", location,
         is_named_inside ? "is missing" : "lies outside the model's folder");
}

}  // namespace nngen::onnx_import
