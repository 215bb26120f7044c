#include "hardware/hardware_yaml.h"

#include <fmt/format.h>

#include "io/names.h"
#include "io/template.h"
#include "io/yaml.h"

namespace nngen {
namespace {

constexpr int hardware_format = 1;

void read_array(const YamlMap& yaml, Hardware& hardware) {
  yaml.require(yaml.integer("pixels", 1, 1024) == array_pixels, "pixels", std::to_string(array_pixels));
  hardware.lanes = static_cast<int>(yaml.power_of_two("inputs", 4, 16));
  hardware.outputs = static_cast<int>(yaml.integer("outputs", hardware.lanes, 1024));
  yaml.require(hardware.outputs % hardware.lanes == 0, "outputs", "a multiple of 'inputs'");
}

void read_memories(const YamlMap& yaml, Hardware& hardware) {
  hardware.banks = static_cast<int>(yaml.integer("activation_banks", 1, 256));
  hardware.bank_words = static_cast<int>(yaml.power_of_two("words_per_bank", 2, 1 << 20));
  hardware.weight_rows = static_cast<int>(yaml.power_of_two("weight_rows", 2, 1 << 20));
}

void read_default_map(const YamlMap& yaml, Hardware& hardware) {
  hardware.default_map_bytes = static_cast<uint32_t>(yaml.integer("bytes", 0, UINT32_MAX));
  const std::vector<int64_t> addresses = yaml.integers("addresses", 0, hardware.default_map_bytes);
  yaml.require(addresses.size() >= 3 && addresses.size() <= max_address_registers, "addresses",
               fmt::format("a list of 3 to {} addresses", max_address_registers));
  for (const int64_t address : addresses) {
    yaml.require(address % region_alignment == 0, "addresses",
                 fmt::format("multiples of {}", region_alignment));
    hardware.default_addresses.push_back(static_cast<uint32_t>(address));
  }
}

}  // namespace

std::string hardware_yaml(const Hardware& hardware) {
  TemplateData data;
  const auto set = [&](const char* key, const auto& value) { data.set(key, fmt::to_string(value)); };
  set("format", hardware_format);
  set("name", hardware.name);
  set("dsp_kind", dsp_kind_names[static_cast<size_t>(hardware.dsp_kind)]);
  set("axi_width", hardware.axi_width);
  set("pixels", array_pixels);
  set("inputs", hardware.lanes);
  set("outputs", hardware.outputs);
  set("banks", hardware.banks);
  set("bank_words", hardware.bank_words);
  set("weight_rows", hardware.weight_rows);
  set("tables", hardware.units.tables);
  set("logarithmic_tables", hardware.units.logarithmic_tables);
  set("mix", hardware.units.mix);
  set("arg_select", hardware.units.arg_select);
  set("addresses", fmt::format("{:#x}", fmt::join(hardware.default_addresses, ", ")));
  set("map_bytes", hardware.default_map_bytes);
  return render_template("templates/hardware.yaml.mustache", data);
}

Hardware parse_hardware_yaml(const std::string& text, const std::string& file) {
  const YamlMap yaml = YamlMap::parse(
      text, file, {"format", "name", "dsp_kind", "axi_width", "array", "memories", "units", "default_map"});
  yaml.require_format(hardware_format);
  Hardware hardware;
  hardware.name = yaml.text("name");
  yaml.require(hardware.name == safe_identifier(hardware.name), "name",
               fmt::format("an identifier such as {}", safe_identifier(hardware.name)));
  hardware.dsp_kind =
      static_cast<DspKind>(yaml.choice("dsp_kind", {dsp_kind_names.begin(), dsp_kind_names.end()}));
  hardware.axi_width = static_cast<int>(yaml.power_of_two("axi_width", 32, 128));
  read_array(yaml.map("array", {"pixels", "inputs", "outputs"}), hardware);
  read_memories(yaml.map("memories", {"activation_banks", "words_per_bank", "weight_rows"}), hardware);
  const YamlMap units = yaml.map("units", {"tables", "logarithmic_tables", "mix", "arg_select"});
  hardware.units = {.tables = units.flag("tables"),
                    .logarithmic_tables = units.flag("logarithmic_tables"),
                    .mix = units.flag("mix"),
                    .arg_select = units.flag("arg_select")};
  read_default_map(yaml.map("default_map", {"addresses", "bytes"}), hardware);
  return hardware;
}

}  // namespace nngen
