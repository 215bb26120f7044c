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

constexpr const char* wrong_checksum =
    "its checksum is not the manifest's, so it was changed or comes from another build";

std::string damage_text(const fs::path& file, std::string_view cause) {
  return fmt::format("'{}' is damaged: {}; run `nngen-cpp build` again", file.string(), cause);
}

template <typename Read>
auto or_damaged(const fs::path& file, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(damage_text(file, error.what()));
  } catch (const nlohmann::json::exception& error) {
    throw InputError(damage_text(file, error.what()));
  }
}

class DesignReader {
 public:
  explicit DesignReader(fs::path folder) : folder_(std::move(folder)) {
    const fs::path file = folder_ / design_path::manifest;
    if (!fs::exists(file)) {
      if (fs::exists(folder_ / design_path::journal))
        refuse("the build of '{}' was cut short; run `nngen-cpp build` again", folder_.string());
      refuse("'{}' is not a design folder, as it has no {}; make one with `nngen-cpp build`",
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

  WrittenFiles files() const {
    return or_damaged(folder_ / design_path::manifest, [&] {
      WrittenFiles files;
      const auto checksums = manifest_.value("sha256", nlohmann::json::object());
      for (const std::string& path : manifest_.at("files").get<std::vector<std::string>>())
        files[path] = {checksums.value(path, "")};
      return files;
    });
  }

  Hardware hardware() const {
    const fs::path file = folder_ / design_path::hardware;
    Hardware hardware = parse_hardware_yaml(read_file(file), file.string());
    or_damaged(file, [&] {
      if (manifest_.at("hardware_id") != fmt::format("{:016x}", hardware_id(hardware)))
        refuse("its hardware id is not the manifest's, so it was changed or comes from another build");
    });
    return hardware;
  }

  template <typename Decode>
  auto model_file(const char* path, Decode decode) const {
    return or_damaged(folder_ / path, [&] {
      const std::string bytes = read_file(folder_ / path);
      if (manifest_.at("sha256").at(path) != sha256_hex(bytes)) refuse("{}", wrong_checksum);
      return decode(bytes);
    });
  }

  // Returns the fault of an image that can be run, but is not the design's.
  std::string read_parameter_image(Program& program) const {
    const fs::path file = folder_ / design_path::parameters;
    return or_damaged(file, [&] {
      const std::string bytes = read_file(file);
      const bool is_own = manifest_.at("sha256").at(design_path::parameters) == sha256_hex(bytes);
      const auto size = manifest_.at("regions").at("parameters").at("file_bytes").get<int64_t>();
      if (std::ssize(bytes) != size || size > program.parameters.bytes)
        refuse("it has {} bytes, not {}{}{}", bytes.size(), size, is_own ? "" : ", and ",
               is_own ? "" : wrong_checksum);
      program.parameter_image.assign(bytes.begin(), bytes.end());
      return is_own ? "" : damage_text(file, wrong_checksum);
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

ExaminedDesign examine_design(const fs::path& folder) {
  const FolderLock lock(folder, FolderLock::Use::read);
  const DesignReader reader(folder);
  CompiledDesign design;
  design.hardware = reader.hardware();
  design.graph = reader.model_file(design_path::integer_graph, decode_integer_graph);
  reader.model_file(design_path::plan, [&](std::string_view bytes) { decode_plan(bytes, design); });
  for (const HostPart& part : design.host.parts) {
    for (const std::string& path : files_of(part))
      design.host.files[path] =
          reader.model_file(path.c_str(), [](const std::string& bytes) { return bytes; });
  }
  std::string fault = reader.read_parameter_image(design.program);
  return {std::move(design), std::move(fault)};
}

CompiledDesign load_design(const fs::path& folder) {
  ExaminedDesign examined = examine_design(folder);
  if (!examined.fault.empty()) throw InputError(examined.fault);
  return std::move(examined.design);
}

Graph load_float_graph(const fs::path& folder, const CompiledDesign& design) {
  return DesignReader(folder).model_file(design_path::float_graph, [&](std::string_view bytes) {
    Graph graph = decode_float_graph(bytes);
    if (port_shapes(graph) != port_shapes(design.graph))
      refuse("its inputs and outputs are not the design's");
    return graph;
  });
}

BuildRecord load_origin(const fs::path& folder, CompiledDesign& design) {
  if (!listed_files(folder).contains(design_path::origin))
    refuse("'{}' does not record how it was built; build from its model, with `clock`", folder.string());
  return DesignReader(folder).model_file(
      design_path::origin, [&](std::string_view bytes) { return decode_origin(bytes, design); });
}

WrittenFiles listed_files(const fs::path& folder) {
  try {
    return DesignReader(folder).files();
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace nngen
