#include "gen/command_listing.h"

#include <fmt/format.h>

#include "io/stage_dump.h"
#include "lower/command_lists.h"

namespace nngen {
namespace {

// A field too wide for a number packs several, and is shown in hexadecimal.
std::string field_text(const Command& command, const std::string& name, int bits) {
  if (bits <= 32 && !name.ends_with("repeats") && !name.ends_with("jumps"))
    return std::to_string(command.get(name));
  const std::vector<int64_t> set = command.get_each(name, bits);
  std::string digits;
  for (int first = (bits - 1) / 4 * 4; first >= 0; first -= 4) {
    int64_t digit = 0;
    for (int bit = first; bit < std::min(first + 4, bits); ++bit) digit |= set[bit] << (bit - first);
    if (digit != 0 || !digits.empty()) digits += fmt::format("{:x}", digit);
  }
  return digits.empty() ? "0" : "0x" + digits;
}

std::string command_line(const Command& command, int queue, size_t number) {
  std::string line = fmt::format("  {} {}:", queue_names[queue], number);
  const std::vector<int64_t> tokens = command.get_each("tokens", queue_count);
  for (int other = 0; other < queue_count; ++other) {
    if (tokens[other] > 0) line += fmt::format(" after {} {},", queue_names[other], tokens[other]);
  }
  for (const auto& [name, field] : command.layout().fields) {
    if (name == "tokens" || name == "layer" || name == "opcode") continue;
    if (const std::string text = field_text(command, name, field.bits); text != "0")
      line += fmt::format(" {}={}", name, text);
  }
  return line + "\n";
}

}  // namespace

std::string command_listing(const Program& program) {
  const CommandLists lists = read_command_lists(program.parameter_image);
  std::map<int64_t, std::string> by_layer;
  for (int queue = 0; queue < queue_count; ++queue) {
    for (size_t index = 0; index < lists[queue].size(); ++index)
      by_layer[lists[queue][index].get("layer")] += command_line(lists[queue][index], queue, index + 1);
  }
  std::string text;
  for (const auto& [layer, lines] : by_layer) {
    const KernelPlan plan = layer < std::ssize(program.layers) ? program.layers[layer] : KernelPlan{};
    const std::string name = quoted_name(plan.name);  // For its escapes; the listing has no quotes.
    text += fmt::format("layer {}: {} {}\n{}", layer, plan.kind, name.substr(1, name.size() - 2), lines);
  }
  return text;
}

}  // namespace nngen
