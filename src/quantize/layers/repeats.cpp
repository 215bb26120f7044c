#include "quantize/layers/repeats.h"

#include <boost/pending/disjoint_sets.hpp>
#include <set>
#include <utility>

namespace nngen {
namespace {

class RepeatFinder {
 public:
  explicit RepeatFinder(const Graph& graph)
      : graph_(graph), producers_(graph.values.size()), sets_(graph.values.size()) {
    for (const Node& node : graph.nodes) producers_[node.output] = &node;
  }

  Repeats find() && {
    constexpr int fewest_steps = 3;  // Two have little to share, and keep scales of their own.
    const std::vector<int> uses = count_uses(graph_);
    std::map<ValueId, const Node*> latest;  // By the weights.
    for (const Node& node : graph_.nodes) {
      const auto* conv = std::get_if<Conv>(&node.op);
      if (!conv || conv->window != Window{} || uses[node.inputs[1]] < fewest_steps) continue;
      const Node* before = std::exchange(latest[node.inputs[1]], &node);
      if (before && work_of(*before) == work_of(node) && depends_on(node, *before))
        join_backwards(before->output, node.output);
    }
    if (!repeated_.empty()) join_forwards();
    Repeats repeats;
    std::map<ValueId, ValueId> firsts;
    for (const Node& node : graph_.nodes) {
      if (repeated_.contains(node.output)) firsts.emplace(leader(node.output), node.output);
    }
    for (const ValueId value : repeated_)
      repeats[value] = firsts.try_emplace(leader(value), value).first->second;
    return repeats;
  }

 private:
  // Nodes that differ in no more than their operands and their numbers have the same work.
  Shape work_of(const Node& node) const {
    Shape work = graph_.shape(node.output);
    work.insert(work.end(), {static_cast<int64_t>(node.op.index()), std::ssize(node.inputs)});
    if (const auto* unary = std::get_if<Unary>(&node.op)) work.push_back(static_cast<int64_t>(unary->kind));
    if (const auto* binary = std::get_if<Binary>(&node.op))
      work.push_back(static_cast<int64_t>(binary->kind));
    if (std::holds_alternative<Conv>(node.op)) work.push_back(node.inputs[1]);
    return work;
  }

  bool depends_on(const Node& node, const Node& earlier) const {
    std::set<const Node*> seen;
    for (std::vector<const Node*> pending{&node}; !pending.empty();) {
      const Node* next = pending.back();
      pending.pop_back();
      for (const ValueId input : next->inputs) {
        const Node* producer = producers_[input];
        if (producer == &earlier) return true;
        if (producer && producer > &earlier && seen.insert(producer).second) pending.push_back(producer);
      }
    }
    return false;
  }

  // What the same work makes these two from repeats too.
  void join_backwards(ValueId first, ValueId second) {
    for (std::vector<std::pair<ValueId, ValueId>> pending{{first, second}}; !pending.empty();) {
      const auto [a, b] = pending.back();
      pending.pop_back();
      if (leader(a) == leader(b) || graph_.values[a].constant || graph_.values[b].constant ||
          graph_.shape(a) != graph_.shape(b))
        continue;
      join(a, b);
      if (!producers_[a] || !producers_[b] || work_of(*producers_[a]) != work_of(*producers_[b])) continue;
      for (size_t i = 0; i < producers_[a]->inputs.size(); ++i)
        pending.emplace_back(producers_[a]->inputs[i], producers_[b]->inputs[i]);
    }
  }

  // The last step leads to no further Conv, so it is known by doing the same work on the same operands.
  void join_forwards() {
    std::map<Shape, ValueId> results;
    for (const Node& node : graph_.nodes) {
      Shape key = work_of(node);
      for (const ValueId input : node.inputs)
        key.push_back(graph_.values[input].constant ? -1 : leader(input));
      if (const auto* slice = std::get_if<Slice>(&node.op); slice && repeated_.contains(node.inputs[0]))
        key.insert(key.end(), slice->start.begin(), slice->start.end());
      if (repeated_.contains(node.output)) {
        results[key] = node.output;
      } else if (const auto found = results.find(key); found != results.end()) {
        join(found->second, node.output);
      }
    }
  }

  ValueId leader(ValueId value) { return static_cast<ValueId>(sets_.find_set(static_cast<size_t>(value))); }
  void join(ValueId a, ValueId b) {
    sets_.union_set(static_cast<size_t>(a), static_cast<size_t>(b));
    repeated_.insert({a, b});
  }

  const Graph& graph_;
  std::vector<const Node*> producers_;
  boost::disjoint_sets_with_storage<> sets_;
  std::set<ValueId> repeated_;
};

}  // namespace

Repeats find_repeats(const Graph& graph) { return RepeatFinder(graph).find(); }

}  // namespace nngen
