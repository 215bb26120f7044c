#include <boost/range/adaptor/reversed.hpp>
#include <map>
#include <utility>

#include "graph/operator_kinds.h"
#include "ops/movement.h"
#include "passes/passes.h"

namespace nngen {
namespace {

constexpr int most_views_before_slice = 8;

using Places = Tensor<int32_t>;  // Of each element, in the Conv's result.

// A slice that holds every pixel of some channels: a Conv of those, reshaped and transposed.
struct Projection {
  const Node* conv = nullptr;
  std::vector<int32_t> filters;
  Shape shape;
  Transpose order;
};

std::optional<Projection> as_projection(const Places& places, const Node& conv, int64_t pixels) {
  const Shape strides = row_major_strides(places.shape);
  std::vector<int> axes(places.shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_partition(axes.begin(), axes.end(), [&](int axis) {
    return places.shape[axis] == 1 || (places.data[strides[axis]] - places.data[0]) % pixels == 0;
  });
  const Places sorted = move_data(Transpose{axes}, places);
  if (std::ssize(sorted.data) % pixels != 0) return std::nullopt;
  Projection projection{&conv, {}, sorted.shape, {axes}};
  for (int64_t at = 0; at < std::ssize(sorted.data); ++at) {
    if (at % pixels == 0) projection.filters.push_back(static_cast<int32_t>(sorted.data[at] / pixels));
    if (sorted.data[at] != projection.filters.back() * pixels + at % pixels) return std::nullopt;
  }
  for (int axis = 0; axis < std::ssize(axes); ++axis) projection.order.permutation[axes[axis]] = axis;
  return projection;
}

std::vector<bool> find_product_operands(const Graph& graph) {
  std::vector<bool> found(graph.values.size());
  for (const Node& node : boost::adaptors::reverse(graph.nodes)) {
    const bool passes_on = found[node.output] && (is_movement(node.op) || is_element_wise(node.op));
    if (!passes_on && !std::holds_alternative<MatMul>(node.op)) continue;
    for (const ValueId input : node.inputs) found[input] = true;
  }
  return found;
}

class ProjectionSplitter {
 public:
  explicit ProjectionSplitter(Graph& graph)
      : graph_(graph),
        uses_(count_uses(graph)),
        operands_(find_product_operands(graph)),
        readers_(graph.values.size()),
        nodes_(std::exchange(graph.nodes, {})) {
    for (const Node& node : nodes_) {
      for (const ValueId input : node.inputs) readers_[input].push_back(&node);
    }
  }

  void run() {
    for (const Node& node : nodes_) {
      const auto* conv = std::get_if<Conv>(&node.op);
      if (conv && conv->groups == 1 && !conv->quantized_weights && operands_[node.output]) study(node);
      if (const auto found = projections_.find(&node); found != projections_.end()) {
        add(found->second, node);
      } else {
        graph_.nodes.push_back(node);
      }
    }
  }

 private:
  using Projections = std::map<const Node*, Projection>;  // By the Slice.

  void study(const Node& conv) {
    const Shape& shape = graph_.shape(conv.output);
    auto places = filled_tensor<int32_t>(shape);
    std::iota(places.data.begin(), places.data.end(), 0);
    Projections found;
    if (shape[0] != 1 || !follow(conv, conv.output, places, found)) return;
    int64_t filters = 0;
    for (const auto& entry : found) filters += std::ssize(entry.second.filters);
    if (filters <= shape[1]) projections_.merge(found);
  }

  // Whether all that reads the value ends in projections.
  bool follow(const Node& conv, ValueId value, const Places& places, Projections& found,
              int views = 0) const {
    if (views > most_views_before_slice || std::ssize(readers_[value]) != uses_[value]) return false;
    return std::ranges::all_of(readers_[value], [&](const Node* reader) {
      if (const auto* reshape = std::get_if<Reshape>(&reader->op))
        return follow(conv, reader->output, move_data(*reshape, places), found, views + 1);
      if (const auto* transpose = std::get_if<Transpose>(&reader->op))
        return follow(conv, reader->output, move_data(*transpose, places), found, views + 1);
      const auto* slice = std::get_if<Slice>(&reader->op);
      const Shape& whole = graph_.shape(conv.output);
      const auto projection =
          slice ? as_projection(move_data(*slice, places), conv, whole[2] * whole[3]) : std::nullopt;
      if (projection) found[reader] = *projection;
      return projection.has_value();
    });
  }

  ValueId chosen_filters(ValueId constant, const std::vector<int32_t>& filters) {
    const Value all = graph_.values[constant];
    const int64_t length = std::ssize(all.constant->data) / all.shape[0];
    FloatTensor chosen{all.shape};
    chosen.shape[0] = std::ssize(filters);
    for (const int32_t filter : filters) {
      const auto first = all.constant->data.begin() + filter * length;
      chosen.data.insert(chosen.data.end(), first, first + length);
    }
    return graph_.add_constant(std::move(chosen), all.name);
  }

  void add(const Projection& projection, const Node& slice) {
    const Node& conv = *projection.conv;
    const ValueId weights = chosen_filters(conv.inputs[1], projection.filters);
    const ValueId bias = chosen_filters(conv.inputs[2], projection.filters);
    const ValueId result = add_moved_node(graph_, conv.op, {conv.inputs[0], weights, bias}, slice);
    absorb_earlier(graph_.nodes.back(), conv);
    const ValueId shaped = add_moved_node(graph_, Reshape{projection.shape}, {result}, slice);
    graph_.nodes.push_back({projection.order, {shaped}, slice.output});
  }

  Graph& graph_;
  std::vector<int> uses_;
  std::vector<bool> operands_;
  std::vector<std::vector<const Node*>> readers_;
  std::vector<Node> nodes_;
  Projections projections_;
};

}  // namespace

void split_projections(Graph& graph) { ProjectionSplitter(graph).run(); }

}  // namespace nngen
