#include "design/folder.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "design/model_files.h"
#include "hardware/hardware_yaml.h"
#include "io/files.h"
#include "io/hash.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

template <typename Read>
auto or_damaged(const fs::path& file, Read read) {
  const auto damaged = [&](const std::exception& error) {
    return InputError(
        fmt::format("'{}' is damaged: {}; run `nngen-cpp build` again", file.string(), error.what()));
  };
  try {
    return read();
  } catch (const InputError& error) {
    throw damaged(error);
  } catch (const nlohmann::json::exception& error) {
    throw damaged(error);
  }
}

class DesignReader {
 public:
  explicit DesignReader(fs::path folder) : folder_(std::move(folder)) {
    const fs::path file = folder_ / design_path::manifest;
    if (!fs::exists(file)) {
      refuse(
          "'{}' is not a design folder, as it has no {}; make one with `nngen-cpp build MODEL --board NAME "
          "-o DIR`",
          folder_.string(), design_path::manifest);
    }
    const int format = or_damaged(file, [&] {
      manifest_ = nlohmann::json::parse(read_file(file));
      return manifest_.at("format").get<int>();
    });
    if (format != design_format) {
      refuse(
          "'{}' has format {}, and this nngen-cpp reads format {}; use the release that wrote it, or build "
          "again",
          file.string(), format, design_format);
    }
  }

  std::vector<std::string> files() const {
    return or_damaged(folder_ / design_path::manifest,
                      [&] { return manifest_.at("files").get<std::vector<std::string>>(); });
  }

  template <typename Decode>
  auto model_file(const char* path, Decode decode) const {
    return or_damaged(folder_ / path, [&] {
      const std::string bytes = read_file(folder_ / path);
      if (manifest_.at("sha256").at(path) != sha256_hex(bytes)) refuse("its checksum is not the manifest's");
      return decode(bytes);
    });
  }

  // The content is not checked: `sim` is there to run it as it is.
  std::vector<uint8_t> parameter_image(const Region& region) const {
    const fs::path file = folder_ / design_path::parameters;
    return or_damaged(file, [&] {
      const std::string bytes = read_file(file);
      const auto size = manifest_.at("regions").at("parameters").at("file_bytes").get<int64_t>();
      if (std::ssize(bytes) != size || size > region.bytes)
        refuse("it has {} bytes, not {}", bytes.size(), size);
      return std::vector<uint8_t>(bytes.begin(), bytes.end());
    });
  }

 private:
  fs::path folder_;
  nlohmann::json manifest_;
};

template <typename AnyGraph>
std::pair<std::vector<Shape>, std::vector<Shape>> port_shapes(const AnyGraph& graph) {
  std::pair<std::vector<Shape>, std::vector<Shape>> shapes;
  for (const auto& port : graph.inputs) shapes.first.push_back(graph.values[port.value].shape);
  for (const auto& port : graph.outputs) shapes.second.push_back(graph.values[port.value].shape);
  return shapes;
}

}  // namespace

Design load_design(const fs::path& folder) {
  const DesignReader reader(folder);
  const fs::path hardware = folder / design_path::hardware;
  Design design;
  design.hardware = parse_hardware_yaml(read_file(hardware), hardware.string());
  design.graph = reader.model_file(design_path::integer_graph, decode_integer_graph);
  reader.model_file(design_path::plan, [&](std::string_view bytes) { decode_plan(bytes, design); });
  design.program.parameter_image = reader.parameter_image(design.program.parameters);
  return design;
}

Graph load_float_graph(const fs::path& folder, const Design& design) {
  return DesignReader(folder).model_file(design_path::float_graph, [&](std::string_view bytes) {
    Graph graph = decode_float_graph(bytes);
    if (port_shapes(graph) != port_shapes(design.graph))
      refuse("its inputs and outputs are not the design's");
    return graph;
  });
}

std::optional<std::vector<std::string>> listed_files(const fs::path& folder) {
  try {
    return DesignReader(folder).files();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace nngen
