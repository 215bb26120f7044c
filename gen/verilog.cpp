#include "gen/verilog.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <set>
#include <sstream>

#include "axi/ports.h"
#include "io/embedded.h"
#include "io/template.h"
#include "runtime/c/nngen_registers.h"

namespace nngen {
namespace {

constexpr std::string_view verilog_templates = "templates/verilog/";

// The digits of one wide literal, in which the first address is the lowest.
std::string address_digits(const std::vector<uint32_t>& addresses) {
  return fmt::format("{:08x}", fmt::join(addresses.rbegin(), addresses.rend(), "_"));
}

TemplateList port_rows(const Hardware& hardware) {
  const std::vector<TopPort> ports = top_ports(hardware);
  TemplateList rows;
  for (const TopPort& port : ports) {
    const bool is_input = port.direction == PortDirection::input;
    const std::string range = port.bits > 1 ? fmt::format("[{}:0]", port.bits - 1) : "";
    rows.emplace_back(TemplateObject{
        {"port", port.name},
        {"direction", is_input ? "input " : "output"},
        {"range", fmt::format("{:>7}", range)},
        {"comma", &port == &ports.back() ? "" : ","},
    });
  }
  return rows;
}

// The core has one port for a signal of all masters.
TemplateList core_connections(const Hardware& hardware) {
  const std::vector<TopPort> ports = top_ports(hardware);
  TemplateList rows;
  for (const TopPort& port : ports) {
    if (port.bus == "maxi1") continue;
    const bool is_shared = port.bus == "maxi" && hardware.axi_ports == 2;
    rows.emplace_back(TemplateObject{
        {"core_port", (port.bus.empty() ? port.signal : port.name) +
                          (port.direction == PortDirection::input ? "_i" : "_o")},
        {"net", is_shared ? fmt::format("{{maxi1_{}, {}}}", port.signal, port.name) : port.name},
        {"comma", &port == &ports.back() ? "" : ","},
    });
  }
  return rows;
}

std::string top_module(const Hardware& hardware) {
  TemplateData data;
  const auto set_number = [&](const char* key, int64_t value) { data.set(key, std::to_string(value)); };
  data.set("name", hardware.name);
  data.set("ports", port_rows(hardware));
  data.set("connections", core_connections(hardware));
  data.set("two_masters", hardware.axi_ports == 2);
  data.set("hardware_id", fmt::format("{:016x}", hardware_id(hardware)));
  data.set("default_addresses", address_digits(hardware.default_addresses));
  data.set("magic", fmt::format("{:08x}", uint32_t{NNGEN_MAGIC}));
  set_number("format", NNGEN_FORMAT);
  set_number("axi_bytes", hardware.axi_width / 8);
  data.set("one_clock", !hardware.double_clock);
  set_number("double_clock", hardware.double_clock);
  set_number("pixels", hardware.pixels);
  set_number("lanes", hardware.lanes);
  set_number("outputs", hardware.outputs);
  set_number("dsp_kind", dsp_kind_parameter(hardware.dsp_kind));
  set_number("banks", hardware.banks);
  set_number("bank_words", hardware.bank_words);
  set_number("banks_in_uram", hardware.banks_in_uram);
  set_number("parameters_region", hardware.parameters_register());
  set_number("partial_sums", hardware.partial_sums);
  set_number("weight_rows", hardware.weight_rows);
  set_number("has_tables", hardware.units.tables);
  set_number("has_log_tables", hardware.units.logarithmic_tables);
  set_number("has_mix", hardware.units.mix);
  set_number("has_arg_select", hardware.units.arg_select);
  set_number("has_row_operations", hardware.row_operations);
  set_number("has_stacks", hardware.stacks);
  set_number("has_offsets", hardware.weight_offsets);
  set_number("weight_bits", hardware.weight_bits);
  set_number("epilogues", hardware.epilogues());
  set_number("axi_ports", hardware.axi_ports);
  set_number("has_host_calls", hardware.host_calls);
  set_number("regions", std::ssize(hardware.default_addresses));
  set_number("address_bits", master_address_bits * std::ssize(hardware.default_addresses));
  set_number("default_map_bytes", hardware.default_map_bytes);
  return render_template("templates/top.v.mustache", data);
}

// Puts each header in the place of its `include, so that no tool needs an include path, and undefines the
// headers' macros at the end, so that they reach no other file.
std::string self_contained(std::string_view module) {
  constexpr std::string_view include = "`include \"", define = "`define ";
  std::string text;
  std::set<std::string> macros;
  std::istringstream lines{std::string(module)};
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(include)) {
      text += line + "\n";
      continue;
    }
    const std::string name = line.substr(include.size(), line.rfind('"') - include.size());
    const std::string_view header = embedded_files().at(fmt::format("{}include/{}", verilog_templates, name));
    text += fmt::format("\n{}", header);
    for (size_t at = header.find(define); at != std::string_view::npos; at = header.find(define, at)) {
      at += define.size();
      macros.emplace(header.substr(at, header.find_first_of(" (", at) - at));
    }
  }
  for (const std::string& macro : macros) text += fmt::format("`undef {}\n", macro);
  return text;
}

}  // namespace

std::map<std::string, std::string> verilog_files(const Hardware& hardware) {
  const auto renamed = [&](std::string_view text) {
    return boost::replace_all_copy(std::string(text), "nngen_", hardware.name + "__");
  };
  std::map<std::string, std::string> files = {{hardware.name + ".v", top_module(hardware)}};
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(verilog_templates) && path.ends_with(".v"))
      files[renamed(path.substr(path.rfind('/') + 1))] = renamed(self_contained(text));
  }
  return files;
}

}  // namespace nngen
