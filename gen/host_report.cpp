#include "gen/host_report.h"

#include <fmt/format.h>

#include "gen/text_table.h"

namespace nngen {
namespace {

constexpr size_t most_summarised_parts = 8, most_reasons_in_a_part = 6, most_named_operators = 5;

int64_t port_bytes(const std::vector<int>& ports, const std::vector<PortLayout>& layouts) {
  int64_t bytes = 0;
  for (const int port : ports) bytes += layouts[port].region.bytes;
  return bytes;
}

struct CrossingBytes {
  int64_t to_host, from_host;
};

CrossingBytes crossing_bytes(const CompiledDesign& design, const HostPart& part) {
  const HostCall ports = crossings_of(part, design.graph);
  return {port_bytes(ports.reads, design.program.outputs), port_bytes(ports.writes, design.program.inputs)};
}

std::vector<std::string> distinct_of(const std::vector<HostNode>& nodes, std::string HostNode::*field) {
  std::vector<std::string> texts;
  for (const HostNode& node : nodes) {
    if (std::ranges::count(texts, node.*field) == 0) texts.push_back(node.*field);
  }
  return texts;
}

std::string nodes_text(const std::vector<HostNode>& nodes) {
  if (nodes.size() == 1) return fmt::format("'{}' ({})", nodes[0].name, nodes[0].type);
  std::vector<std::string> types = distinct_of(nodes, &HostNode::type);
  if (types.size() > most_named_operators) {
    types.resize(most_named_operators);
    types.emplace_back("...");
  }
  return fmt::format("'{}' and {} more ({})", nodes[0].name, nodes.size() - 1, fmt::join(types, ", "));
}

std::string part_summary(const CompiledDesign& design, const HostPart& part) {
  const CrossingBytes bytes = crossing_bytes(design, part);
  std::string text =
      fmt::format("  {}, {} the frame: reads {} bytes from the accelerator, and writes {} for it\n",
                  part.file, moment_names.at(static_cast<size_t>(part.when)), with_commas(bytes.to_host),
                  with_commas(bytes.from_host));
  const std::vector<std::string> reasons = distinct_of(part.nodes, &HostNode::reason);
  size_t left = part.nodes.size();
  for (size_t i = 0; i < std::min(reasons.size(), most_reasons_in_a_part); ++i) {
    std::vector<HostNode> nodes = part.nodes;
    std::erase_if(nodes, [&](const HostNode& node) { return node.reason != reasons[i]; });
    text += fmt::format("    {}: {}\n", nodes_text(nodes), reasons[i]);
    left -= nodes.size();
  }
  return text + (left > 0 ? fmt::format("    and {} more, for other reasons\n", left) : "");
}

}  // namespace

OrderedJson host_report_entries(const CompiledDesign& design) {
  OrderedJson entries = OrderedJson::array();
  for (const HostPart& part : design.host.parts) {
    std::vector<std::string> names, reasons;
    for (const HostNode& node : part.nodes) {
      names.push_back(node.name);
      reasons.push_back(node.reason);
    }
    const CrossingBytes bytes = crossing_bytes(design, part);
    entries.push_back(
        {{"name", part.name},
         {"file", part.file},
         {"when", moment_names.at(static_cast<size_t>(part.when))},
         {"opcode", part.opcode},
         {"nodes", names},
         {"node_reasons", reasons},
         {"operators", distinct_of(part.nodes, &HostNode::type)},
         {"reason", fmt::to_string(fmt::join(distinct_of(part.nodes, &HostNode::reason), "; "))},
         {"bytes", bytes.to_host + bytes.from_host}});
  }
  return entries;
}

std::string host_summary(const CompiledDesign& design) {
  const std::vector<HostPart>& parts = design.host.parts;
  if (parts.empty()) return "";
  std::string text = "On the host, in time that the cycles leave out; the report lists every node\n";
  for (size_t i = 0; i < std::min(parts.size(), most_summarised_parts); ++i)
    text += part_summary(design, parts[i]);
  if (parts.size() > most_summarised_parts)
    text += fmt::format("  and {} more parts\n", parts.size() - most_summarised_parts);
  return text + "\n";
}

std::string host_node_table(const CompiledDesign& design) {
  TextRows rows = {{"part", "node", "operator", "why"}};
  for (const HostPart& part : design.host.parts) {
    for (const auto& [name, type, reason] : part.nodes) rows.push_back({part.name, name, type, reason});
  }
  return design.host.empty() ? "" : "Host nodes\n" + text_table("llll", rows) + "\n";
}

}  // namespace nngen
