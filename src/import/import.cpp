#include "import/import.h"

#include <boost/algorithm/string/predicate.hpp>

#include "base/error.h"
#include "import/darknet/read.h"
#include "import/onnx/convert.h"
#include "import/split/split.h"
#include "import/tflite/read.h"
#include "io/files.h"
#include "io/hash.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

bool has_ending(const fs::path& path, const char* ending) {
  return boost::iequals(path.extension().string(), ending);
}

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

fs::path darknet_weights(fs::path config, const ImportOptions& options) {
  const bool is_upper_case =
      config.extension() == ".CFG" && !is_file(fs::path(config).replace_extension(".weights"));
  fs::path path = options.weights.empty() ? config.replace_extension(is_upper_case ? ".WEIGHTS" : ".weights")
                                          : options.weights;
  if (!is_file(path)) refuse("its weights {} are missing; name their file with `weights`", path.string());
  return path;
}

onnx_import::ParsedModel read_any_model(const fs::path& path, const ImportOptions& options) {
  if (has_ending(path, ".cfg"))
    return darknet_import::read_model(read_file(path), read_file(darknet_weights(path, options)));
  if (has_ending(path, ".weights"))
    refuse("these are only weights; give the .cfg file, and this one with `weights`");
  if (!options.weights.empty()) refuse("`weights` is for a Darknet .cfg file; this model holds its own");
  return has_ending(path, ".tflite") ? tflite_import::read_model(read_file(path))
                                     : onnx_import::read_model(path);
}

}  // namespace

ImportedModel import_parts(const fs::path& path, const std::optional<std::string>& onnx,
                           const ImportOptions& options, HostClient* host) {
  try {
    if (!onnx && !is_file(path))
      refuse("there is no such file; give the path of an ONNX, TFLite or Darknet model");
    const onnx_import::ParsedModel model =
        onnx ? onnx_import::decode_model(*onnx) : read_any_model(path, options);
    if (host && model.source) return onnx_import::split_model(model, options, *host);
    if (!options.host_nodes.empty()) refuse("`host` is for ONNX models; cut this one with `outputs`");
    return {onnx_import::convert_model(model, options), model.metadata};
  } catch (const InputError& refusal) {
    refuse("{}: {}", path.string(), refusal.what());
  }
}

Graph import_model(const fs::path& path, const ImportOptions& options) {
  return import_parts(path, std::nullopt, options).graph;
}

std::string model_sha256(const fs::path& path, const ImportOptions& options) {
  if (!is_file(path)) return {};  // The import refuses it, and a pipe or a device might never end.
  return sha256_of_files(has_ending(path, ".cfg") ? std::vector{path, darknet_weights(path, options)}
                                                  : std::vector{path});
}

}  // namespace nngen
