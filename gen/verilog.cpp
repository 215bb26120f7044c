#include "gen/verilog.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "axi/ports.h"
#include "io/embedded.h"
#include "io/template.h"

namespace nngen {
namespace {

int dsp_kind_parameter(DspKind kind) {
  if (kind == DspKind::dsp48e2) return 2;
  return kind == DspKind::dsp48e1 ? 1 : 0;
}

// The digits of one wide literal, in which the first address is the lowest.
std::string address_digits(const std::vector<uint32_t>& addresses) {
  return fmt::format("{:08x}", fmt::join(addresses.rbegin(), addresses.rend(), "_"));
}

TemplateList port_rows(int axi_width) {
  const std::vector<TopPort> ports = top_ports(axi_width);
  TemplateList rows;
  for (const TopPort& port : ports) {
    const bool is_input = port.direction == PortDirection::input;
    const std::string range = port.bits > 1 ? fmt::format("[{}:0]", port.bits - 1) : "";
    rows.emplace_back(TemplateObject{
        {"port", port.name},
        {"direction", is_input ? "input " : "output"},
        {"range", fmt::format("{:>7}", range)},
        {"core_port", (port.bus.empty() ? port.signal : port.name) + (is_input ? "_i" : "_o")},
        {"comma", &port == &ports.back() ? "" : ","},
    });
  }
  return rows;
}

std::string top_module(const Hardware& hardware) {
  TemplateData data;
  const auto set_number = [&](const char* key, int64_t value) { data.set(key, std::to_string(value)); };
  data.set("name", hardware.name);
  data.set("ports", port_rows(hardware.axi_width));
  data.set("hardware_id", fmt::format("{:016x}", hardware_id(hardware)));
  data.set("default_addresses", address_digits(hardware.default_addresses));
  set_number("axi_bytes", hardware.axi_width / 8);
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
  set_number("regions", std::ssize(hardware.default_addresses));
  set_number("address_bits", master_address_bits * std::ssize(hardware.default_addresses));
  set_number("default_map_bytes", hardware.default_map_bytes);
  return render_template("templates/top.v.mustache", data);
}

}  // namespace

std::map<std::string, std::string> verilog_files(const Hardware& hardware) {
  constexpr std::string_view folder = "templates/verilog/";
  const auto renamed = [&](std::string_view text) {
    return boost::replace_all_copy(std::string(text), "nngen_", hardware.name + "__");
  };
  std::map<std::string, std::string> files = {{hardware.name + ".v", top_module(hardware)}};
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(folder)) files[renamed(path.substr(path.rfind('/') + 1))] = renamed(text);
  }
  return files;
}

}  // namespace nngen
