#include "hardware/hardware_yaml.h"

#include <fmt/format.h>

#include "io/names.h"
#include "io/template.h"
#include "io/yaml.h"

namespace nngen {
namespace {

constexpr int hardware_format = 1;

// The file names these only if they are built.
constexpr std::array<std::pair<const char*, bool Hardware::*>, 5> later_units = {
    {{"host_calls", &Hardware::host_calls},
     {"row_operations", &Hardware::row_operations},
     {"stacks", &Hardware::stacks},
     {"weight_offsets", &Hardware::weight_offsets},
     {"wide_epilogue", &Hardware::wide_epilogue}}};

void read_array(const YamlMap& yaml, Hardware& hardware) {
  hardware.pixels = static_cast<int>(yaml.power_of_two("pixels", 2, 4));
  hardware.lanes = static_cast<int>(yaml.power_of_two("inputs", 4, 16));
  hardware.outputs =
      static_cast<int>(yaml.power_of_two("outputs", hardware.lanes, max_slices * hardware.lanes));
  hardware.double_clock = yaml.has("double_clock") && yaml.flag("double_clock");
  yaml.require(
      !hardware.double_clock || (hardware.dsp_kind == DspKind::dsp48e2 && hardware.outputs > hardware.lanes),
      "double_clock", "false, unless dsp_kind is dsp48e2 and there are more outputs than inputs");
}

void read_memories(const YamlMap& yaml, Hardware& hardware) {
  hardware.banks = static_cast<int>(yaml.integer("activation_banks", 1, max_banks));
  hardware.bank_words = static_cast<int>(yaml.power_of_two("words_per_bank", 32, 32768));
  hardware.weight_rows = static_cast<int>(yaml.power_of_two("weight_rows", 32, 2048));
  hardware.partial_sums = static_cast<int>(yaml.power_of_two("partial_sums", 64, 1024));
  hardware.banks_in_uram = yaml.flag("banks_in_uram");
}

void read_units(const YamlMap& file, Hardware& hardware) {
  YamlMap::Names keys = {"tables", "logarithmic_tables", "mix", "arg_select", "weight_bits"};
  for (const auto& unit : later_units) keys.emplace_back(unit.first);
  const YamlMap yaml = file.map("units", keys);
  hardware.units = {.tables = yaml.flag("tables"),
                    .logarithmic_tables = yaml.flag("logarithmic_tables"),
                    .mix = yaml.flag("mix"),
                    .arg_select = yaml.flag("arg_select")};
  for (const auto& [key, field] : later_units) hardware.*field = yaml.has(key) && yaml.flag(key);
  if (yaml.has("weight_bits"))
    hardware.weight_bits =
        static_cast<int>(yaml.power_of_two("weight_bits", hardware.fewest_possible_weight_bits(), 8));
  yaml.require(!hardware.wide_epilogue || hardware.can_pair_slices(), "wide_epilogue",
               "false, unless the banks are in UltraRAM and the array has 16 inputs and more outputs");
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
  hardware.spare_registers = static_cast<int>(yaml.integer("spare_registers", 0, std::ssize(addresses) - 3));
}

}  // namespace

std::string hardware_yaml(const Hardware& hardware) {
  TemplateData data;
  const auto set = [&](const char* key, const auto& value) { data.set(key, fmt::to_string(value)); };
  set("format", hardware_format);
  set("name", hardware.name);
  set("dsp_kind", dsp_kind_names[static_cast<size_t>(hardware.dsp_kind)]);
  set("axi_width", hardware.axi_width);
  set("pixels", hardware.pixels);
  data.set("double_clock", hardware.double_clock);
  set("inputs", hardware.lanes);
  set("outputs", hardware.outputs);
  set("banks", hardware.banks);
  set("bank_words", hardware.bank_words);
  set("weight_rows", hardware.weight_rows);
  set("banks_in_uram", hardware.banks_in_uram);
  set("spare_registers", hardware.spare_registers);
  set("partial_sums", hardware.partial_sums);
  set("tables", hardware.units.tables);
  set("logarithmic_tables", hardware.units.logarithmic_tables);
  set("mix", hardware.units.mix);
  set("arg_select", hardware.units.arg_select);
  TemplateList built;
  for (const auto& [key, field] : later_units) {
    if (hardware.*field) built.emplace_back(TemplateObject{{"unit", key}});
  }
  data.set("later_units", built);
  data.set("packs", hardware.weight_bits < 8);
  set("weight_bits", hardware.weight_bits);
  data.set("two_masters", hardware.axi_ports == 2);
  set("addresses", fmt::format("{:#x}", fmt::join(hardware.default_addresses, ", ")));
  set("map_bytes", hardware.default_map_bytes);
  return render_template("templates/hardware.yaml.mustache", data);
}

Hardware parse_hardware_yaml(const std::string& text, const std::string& file) {
  const YamlMap yaml = YamlMap::parse(
      text, file,
      {"format", "name", "dsp_kind", "axi_width", "axi_ports", "array", "memories", "units", "default_map"});
  yaml.require_format(hardware_format);
  Hardware hardware;
  hardware.name = yaml.text("name");
  yaml.require(hardware.name == safe_identifier(hardware.name), "name",
               fmt::format("an identifier such as {}", safe_identifier(hardware.name)));
  hardware.dsp_kind =
      static_cast<DspKind>(yaml.choice("dsp_kind", {dsp_kind_names.begin(), dsp_kind_names.end()}));
  hardware.axi_width = static_cast<int>(yaml.power_of_two("axi_width", 32, 128));
  read_array(yaml.map("array", {"pixels", "inputs", "outputs", "double_clock"}), hardware);
  read_memories(yaml.map("memories", {"activation_banks", "words_per_bank", "banks_in_uram", "weight_rows",
                                      "partial_sums"}),
                hardware);
  if (yaml.has("axi_ports")) hardware.axi_ports = static_cast<int>(yaml.integer("axi_ports", 1, 2));
  yaml.require(hardware.axi_ports <= hardware.slices(), "axi_ports",
               "1, unless the array has more outputs than inputs");
  read_units(yaml, hardware);
  read_default_map(yaml.map("default_map", {"addresses", "spare_registers", "bytes"}), hardware);
  return hardware;
}

}  // namespace nngen
