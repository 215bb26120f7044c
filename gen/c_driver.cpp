#include "gen/c_driver.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>
#include <filesystem>

#include "io/embedded.h"
#include "io/names.h"
#include "io/template.h"
#include "runtime/c/nngen_network.h"

namespace nngen {
namespace {

using std::to_string;

// Models that share hardware share its name, so the model's own name is used unless the user chose one.
std::string symbol_prefix(const CompiledDesign& design, const BuildRecord& record) {
  if (record.options.contains("name")) return design.hardware.name;
  return safe_identifier(std::filesystem::path(record.model_file).stem().string());
}

// The inside of a C string literal.
std::string escaped(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    const bool is_plain =
        std::isalnum(byte) || std::string_view(" _./:-").find(byte) != std::string_view::npos;
    result += is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
  }
  return result;
}

// C has no empty arrays, so a scalar gets one axis.
std::string axis_list(const Shape& values, int of_scalar) {
  return values.empty() ? to_string(of_scalar) : fmt::format("{}", fmt::join(values, ", "));
}

TemplateObject region_row(const std::string& role, const Region& region) {
  return {{"role", "NNGEN_" + role},
          {"register", to_string(region.address_register)},
          {"bytes", to_string(region.bytes)}};
}

TemplateObject tensor_row(const IntegerValue& value, const IntegerPort& port, const PortLayout& layout) {
  TemplateList parts;
  for (const Part& part : port.parts) {
    parts.emplace_back(TemplateObject{{"part", to_string(parts.size())},
                                      {"start", axis_list(part.start, 0)},
                                      {"box", axis_list(part.shape, 1)},
                                      {"scale", fmt::format("{}", part.quantization.scale)},
                                      {"zero_point", to_string(part.quantization.zero_point)}});
  }
  return {{"name", escaped(port.name)},
          {"code_bytes", to_string(value.bits / 8)},
          {"elements", to_string(element_count(value.shape))},
          {"rank", to_string(std::max<size_t>(value.shape.size(), 1))},
          {"shape", axis_list(value.shape, 1)},
          {"strides", axis_list(layout.byte_strides, 0)},
          {"part_count", to_string(parts.size())},
          {"parts", parts}};
}

// The inputs or the outputs. Their regions are added to `regions`.
TemplateObject side_row(const CompiledDesign& design, const std::string& prefix, bool is_input,
                        TemplateList& regions) {
  const std::string side = is_input ? "input" : "output", side_macro = boost::to_upper_copy(side);
  const auto& ports = is_input ? design.graph.inputs : design.graph.outputs;
  const auto& layouts = is_input ? design.program.inputs : design.program.outputs;
  TemplateList tensors;
  for (size_t i = 0; i < ports.size(); ++i) {
    TemplateObject row = tensor_row(design.graph.values[ports[i].value], ports[i], layouts[i]);
    row.emplace("index", to_string(i));
    row.emplace("symbol", fmt::format("{}_model_{}_{}", prefix, side, i));
    row.emplace("region", to_string(regions.size()));
    if (const auto format = is_input ? image_format_of(design, ports[i].name) : std::nullopt)
      row.emplace("picture", describe(*format));
    tensors.emplace_back(row);
    regions.emplace_back(region_row(side_macro, layouts[i].region));
  }
  return {
      {"side", side}, {"side_macro", side_macro}, {"count", to_string(ports.size())}, {"tensors", tensors}};
}

TemplateList host_part_rows(const HostPlan& host) {
  TemplateList rows;
  for (const HostPart& part : host.parts) {
    rows.emplace_back(TemplateObject{
        {"file", part.file},
        {"opcode", to_string(part.opcode)},
        {"when", boost::to_upper_copy<std::string>(moment_names.at(static_cast<size_t>(part.when)))}});
  }
  return rows;
}

// Ten times the estimate, and a second more.
int64_t timeout_us(const CompiledDesign& design) {
  return 1'000'000 + static_cast<int64_t>(10 * design.program.estimated_cycles / design.board.clock_mhz);
}

}  // namespace

DesignFiles c_driver_files(const CompiledDesign& design, const BuildRecord& record) {
  const Program& program = design.program;
  const std::vector<uint8_t>& image = program.parameter_image;
  const std::string prefix = symbol_prefix(design, record);
  TemplateList regions, sides;
  regions.emplace_back(region_row("TEMPORARIES", program.temporaries));
  for (const bool is_input : {true, false}) sides.emplace_back(side_row(design, prefix, is_input, regions));
  regions.emplace_back(region_row("PARAMETERS", program.parameters));
  const TemplateData data =
      TemplateObject{{"prefix", prefix},
                     {"macro", boost::to_upper_copy(prefix)},
                     {"hardware_name", design.hardware.name},
                     {"hardware_id", fmt::format("{:016x}", hardware_id(design.hardware))},
                     {"map_bytes", to_string(program.map_bytes)},
                     {"image_bytes", to_string(image.size())},
                     {"image_checksum", fmt::format("{:#x}", nngen_checksum(image.data(), image.size()))},
                     {"timeout_us", to_string(timeout_us(design))},
                     {"region_count", to_string(regions.size())},
                     {"regions", regions},
                     {"sides", sides},
                     {"has_host", !design.host.empty()},
                     {"host_part_count", to_string(design.host.parts.size())},
                     {"host_parts", host_part_rows(design.host)}};

  DesignFiles files = {{"driver/" + prefix + "_model.h", render_template("templates/model.h.mustache", data)},
                       {"driver/linux/example.c", render_template("templates/example.c.mustache", data)}};
  constexpr std::string_view library = "runtime/c/";
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(library)) files["driver/" + std::string(path.substr(library.size()))] = text;
  }
  return files;
}

}  // namespace nngen
