#include "lower/command.h"

#include <sstream>

#include "base/error.h"
#include "base/integers.h"
#include "hardware/hardware.h"
#include "io/embedded.h"

namespace nngen {
namespace {

// Takes the lines of the form `wire [7:0] name = command_i[128+:8];`.
void read_fields(std::string_view module, CommandLayout& layout) {
  std::istringstream text{std::string(embedded_files().at(fmt::format("templates/verilog/{}.v", module)))};
  for (std::string line; std::getline(text, line);) {
    const size_t equals = line.find(" = command_");
    if (!line.starts_with("  wire ") || equals == std::string::npos) continue;
    const size_t name = line.rfind(' ', equals - 1) + 1;
    const CommandLayout::Field field{std::stoi(line.substr(line.find('[', equals) + 1)),
                                     std::stoi(line.substr(line.find("+:", equals) + 2))};
    layout.fields.emplace(line.substr(name, equals - name), field);
  }
}

CommandLayout read_layout(std::initializer_list<std::string_view> modules, int words) {
  CommandLayout layout{.bytes = words * word_bytes};
  read_fields("control/nngen_command_queue", layout);
  for (const std::string_view module : modules) read_fields(module, layout);
  return layout;
}

}  // namespace

const CommandLayout& transfer_layout() {
  static const CommandLayout layout =
      read_layout({"transfers/nngen_transfer_walker", "control/nngen_host_call"}, NNGEN_TRANSFER_WORDS);
  return layout;
}

const CommandLayout& compute_layout() {
  static const CommandLayout layout = read_layout({"compute/nngen_compute_unit"}, NNGEN_COMPUTE_WORDS);
  return layout;
}

const CommandLayout::Field& Command::field(std::string_view name) const {
  const auto found = layout_.fields.find(name);
  if (found == layout_.fields.end())
    throw std::logic_error(fmt::format("no command field is called {}", name));
  return found->second;
}

void Command::set_modular(std::string_view name, std::vector<int64_t> values) {
  const int bits = field(name).bits / static_cast<int>(values.size());
  for (int64_t& value : values) value &= (int64_t{1} << bits) - 1;
  put(name, values, false);
}

void Command::put(std::string_view name, const std::vector<int64_t>& values, bool is_signed) {
  const int bits = field(name).bits / static_cast<int>(values.size());
  int place = field(name).first_bit;
  for (const int64_t value : values) {
    if (is_signed ? !fits_signed(value, bits) : value >> bits != 0) {
      throw std::logic_error(
          fmt::format("{} does not fit the {} bits of command field {}", value, bits, name));
    }
    for (int bit = 0; bit < bits; ++bit, ++place)
      bytes_[place / 8] = (bytes_[place / 8] & ~(1 << (place % 8))) | ((value >> bit) & 1) << (place % 8);
  }
}

std::vector<int64_t> Command::get_each(std::string_view name, int count) const {
  std::vector<int64_t> values(count);
  const auto [first_bit, bits] = field(name);
  for (int bit = 0, each = bits / count; bit < each * count; ++bit) {
    const int place = first_bit + bit;
    values[bit / each] |= int64_t{(bytes_[place / 8] >> (place % 8)) & 1} << (bit % each);
  }
  return values;
}

}  // namespace nngen
