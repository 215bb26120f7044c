#include "import/import.h"

#include "base/error.h"
#include "import/onnx/convert.h"

namespace nngen {

Graph import_model(const std::filesystem::path& path, const ImportOptions& options) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    refuse("{}: there is no such file; give the path of an ONNX model", path.string());
  }
  try {
    return onnx_import::convert_model(onnx_import::read_model(path), options);
  } catch (const InputError& refusal) {
    refuse("{}: {}", path.string(), refusal.what());
  }
}

}  // namespace nngen
