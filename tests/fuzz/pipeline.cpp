#include "tests/fuzz/pipeline.h"

#include <algorithm>

#include "import/onnx/convert.h"
#include "lower/lower.h"
#include "passes/simplify.h"
#include "quantize/quantize.h"

namespace nngen::fuzz {
namespace {

constexpr int64_t most_elements = 1 << 12, most_nodes = 48, most_window_side = 16;

template <typename AnyOperator>
bool has_small_window(const AnyOperator& op) {
  const auto is_small_window = [](const auto& each) {
    if constexpr (requires { each.window; }) {
      const Window& window = each.window;
      return std::max({window.span(0), window.span(1), window.pad_begin[0], window.pad_begin[1],
                       window.pad_end[0], window.pad_end[1]}) <= most_window_side;
    }
    return true;
  };
  return std::visit(is_small_window, op);
}

template <typename Values, typename Nodes>
bool are_small(const Values& values, const Nodes& nodes) {
  return std::ssize(nodes) <= most_nodes &&
         std::ranges::all_of(values,
                             [](const auto& value) { return element_count(value.shape) <= most_elements; }) &&
         std::ranges::all_of(nodes, [](const auto& node) { return has_small_window(node.op); });
}

}  // namespace

bool is_small(const Graph& graph) { return are_small(graph.values, graph.nodes); }
bool is_small(const IntegerGraph& graph) { return are_small(graph.values, graph.layers); }

void analyze_model(const onnx_import::ParsedModel& model) {
  const Graph graph = simplify(onnx_import::convert_model(model, {}));
  if (!is_small(graph)) return;
  static const Board board = load_board("ultra96");
  // One piece of hardware, as the search for a smaller one would take most of the time.
  size_and_lower(quantize(graph, {}, {.synthetic_frames = true}), board,
                 {.array = ArrayShape{2, 4, 4}, .all_units = true});
}

}  // namespace nngen::fuzz
