#include "import/onnx/convert.h"

#include <fmt/format.h>

#include "import/onnx/converter.h"

namespace nngen::onnx_import {
namespace {

constexpr size_t most_listed_problems = 12, most_tensors_in_a_cut = 12;

// Nodes of one type that fail for one reason get one line.
class ProblemList {
 public:
  void add(const ModelNode& node, const std::string& problem) {
    const auto [place, is_new] = places_.try_emplace({node.type, problem}, lines_.size());
    if (is_new) lines_.emplace_back(node_problem(node, problem), 0);
    ++lines_[place->second].second;
    ++nodes_;
  }

  bool empty() const { return nodes_ == 0; }

  std::string text() const {
    std::string text = fmt::format("{} node(s) cannot be imported:\n", nodes_);
    int64_t left = nodes_;
    for (size_t i = 0; i < std::min(lines_.size(), most_listed_problems); ++i) {
      const auto& [line, count] = lines_[i];
      text +=
          fmt::format("  {}{}\n", line, count > 1 ? fmt::format(" (and {} more like it)", count - 1) : "");
      left -= count;
    }
    return text + (left > 0 ? fmt::format("  and {} more\n", left) : "");
  }

 private:
  std::map<std::pair<std::string, std::string>, size_t> places_;
  std::vector<std::pair<std::string, int64_t>> lines_;
  int64_t nodes_ = 0;
};

// The last tensors that could be computed, of those that took any products.
class Cut {
 public:
  explicit Cut(const ModelConverter& converter) : converter_(converter) {}

  void follow(const ModelNode& node, bool has_products) {
    const auto is_worthwhile = [&](const std::string& input) { return worthwhile_.contains(input); };
    if (!has_products && std::ranges::none_of(node.inputs, is_worthwhile)) return;
    for (const std::string& output : node.outputs) {
      const Operand* operand = converter_.find(output);
      if (operand && !operand->is_constant()) worthwhile_.insert(output);
    }
  }

  void offer(const std::string& name) {
    if (worthwhile_.contains(name) && offered_.insert(name).second) names_.push_back(name);
  }

  std::string advice() const {
    if (names_.empty() || names_.size() > most_tensors_in_a_cut) return "";
    return fmt::format(", or build the part before with `outputs={}`", fmt::join(names_, ","));
  }

 private:
  const ModelConverter& converter_;
  std::set<std::string> worthwhile_, offered_;
  std::vector<std::string> names_;
};

}  // namespace

Graph convert_model(const ParsedModel& model, const ImportOptions& options) {
  ModelConverter converter(model, options);
  ProblemList problems;
  Cut cut(converter);
  for (const ModelNode* node : converter.nodes()) {
    const double macs = converter.macs();
    const std::optional<std::string> problem = converter.convert(*node);
    if (!problem) {
      cut.follow(*node, converter.macs() > macs);
      continue;
    }
    if (!problem->empty()) problems.add(*node, *problem);
    for (const std::string& input : node->inputs) cut.offer(input);
  }
  if (problems.empty()) return std::move(converter).finish();
  for (const ModelPort& output : converter.outputs()) cut.offer(output.name);
  throw UnsupportedNodes(fmt::format("{}Export the model without them{}", problems.text(), cut.advice()));
}

}  // namespace nngen::onnx_import
