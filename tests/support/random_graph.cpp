#include "tests/support/random_graph.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "tests/support/random_tensor.h"

namespace nngen::testing {
namespace {

constexpr float unlimited = std::numeric_limits<float>::infinity();
constexpr int64_t most_elements = 16000;

// Every value that later nodes may read has rank 4, so that any operator can follow any other.
class GraphDrawer {
 public:
  explicit GraphDrawer(uint32_t seed) : random_(seed) {}

  Graph draw() {
    readable_.push_back(input({one_in(4) ? 2 : 1, channel_count(), between(1, 20), between(1, 20)}));
    for (const int64_t wanted = between(2, 8); std::ssize(graph_.nodes) < wanted;) grow();
    return with_outputs();
  }

  Graph draw_rows() {
    using G = GraphDrawer;
    static constexpr std::array<Motif, 7> motifs{&G::norm,      &G::attention, &G::attention, &G::softmax,
                                                 &G::transpose, &G::reduce,    &G::conv};
    ValueId x = input({one_in(4) ? 2 : 1, between(1, 40), between(1, 20), between(1, 8)});
    for (int64_t count = between(1, 3); count > 0 && !is_final_; --count) x = (this->*any_of(motifs))(x);
    return with_outputs();
  }

  Graph draw_shuffles() {
    const int64_t channels = between(2, 4) * between(2, 12);
    const ValueId x = input({one_in(4) ? 2 : 1, between(1, 8), between(3, 14), between(3, 14)});
    if (shape(x)[1] <= 2) {
      conv(focus(x));
      return with_outputs();
    }
    const ValueId wide = node(Conv{}, {x, constant({channels, shape(x)[1], 1, 1}), constant({channels})});
    const ValueId mixed =
        one_in(4)
            ? node(Slice{{0, 1, 0, 0}, {1, 2, 1, 1}, {shape(x)[0], channels / 2, shape(x)[2], shape(x)[3]}},
                   {wide})
            : shuffle(wide);
    conv(mixed);
    return with_outputs();
  }

  Graph draw_words() {
    using G = GraphDrawer;
    static constexpr std::array<Motif, 9> motifs{&G::conv,     &G::conv_block, &G::conv_block,
                                                 &G::max_pool, &G::unary,      &G::binary,
                                                 &G::expand,   &G::slice,      &G::matmul};
    in_words_ = true;
    ValueId x = conv_block(input({1, one_in(2) ? 3 : channel_count(), between(2, 9), between(2, 9)}));
    for (int64_t count = between(1, 3); count > 0 && !is_final_; --count) {
      readable_.push_back(x);
      x = (this->*any_of(motifs))(x);
    }
    return with_outputs();
  }

 private:
  using Motif = ValueId (GraphDrawer::*)(ValueId);

  Graph with_outputs() {
    const std::vector<int> uses = count_uses(graph_);
    for (const Node& node : graph_.nodes) {
      if (uses[node.output] > 0 && !one_in(12)) continue;
      graph_.add_output("y" + std::to_string(graph_.outputs.size()), node.output);
    }
    return graph_;
  }

  // Adds a motif of one node or a few, and takes it back if the graph gets too large.
  void grow() {
    using G = GraphDrawer;
    static constexpr std::array<Motif, 18> motifs{
        &G::conv,    &G::conv,      &G::conv_block, &G::conv_block, &G::matmul, &G::max_pool,
        &G::reduce,  &G::softmax,   &G::unary,      &G::unary,      &G::binary, &G::binary,
        &G::reshape, &G::transpose, &G::slice,      &G::expand,     &G::concat, &G::rounding};
    const Graph before = graph_;
    const ValueId x = one_in(5) ? any_of(readable_) : readable_.back();
    const ValueId result = (this->*any_of(motifs))(x);
    if (graph_.nodes.size() > 8 || element_count(shape(result)) > most_elements) {
      graph_ = before;
    } else if (!is_final_) {
      readable_.push_back(result);
    }
    is_final_ = false;
  }

  int64_t between(int64_t low, int64_t high) { return low + random_() % (high - low + 1); }
  bool one_in(int64_t count) { return between(1, count) == 1; }
  int any_axis() { return static_cast<int>(between(0, 3)); }
  int64_t channel_count() { return in_words_ ? 16 * between(1, 5) : between(1, one_in(2) ? 8 : 40); }
  template <typename Container>
  typename Container::value_type any_of(const Container& items) {
    return items[between(0, std::ssize(items) - 1)];
  }

  Shape shape(ValueId value) const { return graph_.shape(value); }
  ValueId input(const Shape& size) {
    return graph_.add_input("x" + std::to_string(graph_.inputs.size()), size);
  }
  ValueId constant(const Shape& size, float low = -1, float high = 1) {
    return graph_.add_constant(random_tensor(size, random_, low, high));
  }
  ValueId node(Operator op, std::vector<ValueId> operands) {
    const std::string name = "n" + std::to_string(graph_.nodes.size());
    const ValueId value = graph_.add_node(std::move(op), std::move(operands), {name});
    graph_.values[value].name = name;
    return value;
  }
  ValueId positive(ValueId x) { return node(Unary{Unary::Kind::clip, 0.25F, 8}, {x}); }

  Window window(const Shape& size) {
    Window window;
    for (const int axis : {0, 1}) {
      do {
        window.kernel[axis] = between(1, one_in(4) ? 7 : 3);
        window.stride[axis] = one_in(2) ? 1 : between(1, 3);
        window.dilation[axis] = one_in(5) ? 2 : 1;
        window.pad_begin[axis] = between(0, window.kernel[axis] - 1);
        window.pad_end[axis] = between(0, window.kernel[axis] - 1);
      } while (window.span(axis) > size[2 + axis] + window.pad_begin[axis] + window.pad_end[axis]);
    }
    return window;
  }

  ValueId add_conv(ValueId x, Conv op, int64_t outputs) {
    const Shape filter{outputs, shape(x)[1] / op.groups, op.window.kernel[0], op.window.kernel[1]};
    const float size = std::sqrt(3.0F * outputs / element_count(filter));
    FloatTensor weights = random_tensor(filter, random_, -size, size);
    op.quantized_weights = one_in(6);
    if (op.quantized_weights) {
      const Grid grid{size / 140, one_in(2) ? 0 : static_cast<int32_t>(between(-20, 20))};
      for (float& weight : weights.data) weight = grid.nearest(weight);
    }
    return node(op, {x, graph_.add_constant(weights), constant({outputs}, -0.5F, 0.5F)});
  }

  ValueId conv(ValueId x) {
    const int64_t channels = shape(x)[1];
    int64_t groups = one_in(2) ? 1 : one_in(2) ? channels : between(1, channels);
    while (channels % groups != 0) --groups;
    const int64_t outputs = groups == 1 ? channel_count() : groups * (one_in(2) ? 1 : between(1, 3));
    return add_conv(x, {window(shape(x)), groups}, outputs);
  }

  // What real networks put after a convolution, and what the hardware fuses.
  ValueId conv_block(ValueId x) {
    const int64_t pad = between(0, 1), kernel = 2 * pad + 1, channels = shape(x)[1];
    const bool has_residual = one_in(2);
    const Conv op{{.kernel{kernel, kernel}, .pad_begin{pad, pad}, .pad_end{pad, pad}},
                  one_in(4) ? channels : 1};
    ValueId y = add_conv(x, op, has_residual || op.groups > 1 ? channels : channel_count());
    if (one_in(6)) y = rounding(y);
    if (!one_in(4)) y = activation(y);
    if (has_residual) y = node(Binary{}, {y, x});
    if (has_residual && one_in(2)) y = node(Unary{Unary::Kind::clip, 0, unlimited}, {y});
    const bool pools = one_in(2) && shape(y)[2] > 1 && shape(y)[3] > 1;
    return pools ? node(MaxPool{{.kernel{2, 2}, .stride{2, 2}}}, {y}) : y;
  }

  ValueId rounding(ValueId x) {
    const Grid narrow{static_cast<float>(between(1, 20)) / 500, static_cast<int32_t>(between(-128, 127))};
    return node((one_in(5) ? Grid{1e-4F, 0, 16} : narrow).rounding(), {x});
  }

  ValueId activation(ValueId x) {
    if (one_in(3)) return node(Binary{Binary::Kind::multiply}, {x, node(Unary{Unary::Kind::sigmoid}, {x})});
    return node(one_in(2) ? Unary{Unary::Kind::leaky_relu, 0.1F} : Unary{Unary::Kind::clip, 0, unlimited},
                {x});
  }

  ValueId matmul(ValueId x) {
    const Shape size = shape(x);
    const int64_t batch = size[0], depth = size[2] * size[3];
    const ValueId a = node(Reshape{{batch, size[1], depth}}, {x});
    const ValueId b = one_in(2) ? node(Transpose{{0, 2, 1}}, {a}) : input({batch, depth, between(1, 20)});
    is_final_ = true;
    return node(MatMul{}, {a, b});
  }

  // Without dilation, every window holds a real element.
  ValueId max_pool(ValueId x) {
    MaxPool op{window(shape(x)), one_in(3)};
    for (const int axis : {0, 1}) {
      if (!op.pads_with_zero && shape(x)[2 + axis] < op.window.span(axis)) op.window.dilation[axis] = 1;
    }
    return node(op, {x});
  }

  ValueId reduce(ValueId x) {
    Reduce op{static_cast<Reduce::Kind>(between(0, 5)), {any_axis()}, one_in(2)};
    is_final_ = op.kind == Reduce::Kind::arg_max || op.kind == Reduce::Kind::arg_min;
    for (int axis = op.axes[0] + 1; axis < 4 && !is_final_; ++axis) {
      if (one_in(2)) op.axes.push_back(axis);
    }
    return node(op, {x});
  }

  ValueId softmax(ValueId x) { return node(Softmax{any_axis(), one_in(3)}, {x}); }

  ValueId norm(ValueId x) {
    Normalize op{
        {any_axis()}, one_in(4) ? 1 : 2, one_in(2), static_cast<Normalize::Guard>(between(0, 2)), 0.01F};
    if (op.axes[0] < 3 && one_in(3)) op.axes.push_back(3);
    return node(op, {x, constant({1, one_in(2) ? 1 : shape(x)[1], 1, 1})});
  }

  // The last two axes' positions attend to one another, under no mask, a constant one or a computed one.
  ValueId attention(ValueId x) {
    const Shape size = shape(x);
    const int64_t heads = size[0] * (size[1] % 2 == 0 ? 2 : 1), tokens = size[2] * size[3];
    if (tokens > 60) return norm(x);
    const ValueId keys = node(Reshape{{heads, element_count(size) / heads / tokens, tokens}}, {x});
    const ValueId rows = node(swap_matrix_axes, {keys});
    std::vector<ValueId> operands{node(MatMul{}, {rows, keys})};
    const Shape mask{one_in(3) ? heads : 1, one_in(2) ? tokens : 1, tokens};
    if (one_in(2)) {
      const ValueId hidden = node(Unary{Unary::Kind::step, 0.5F, 0}, {input(mask)});
      operands.push_back(
          node(Binary{Binary::Kind::gate}, {hidden, graph_.add_constant({{1, 1, 1}, {-1e9F}})}));
    } else if (one_in(2)) {
      FloatTensor levels = random_tensor(mask, random_, -40, 0);
      for (size_t first = 0; first < levels.data.size(); first += tokens) levels.data[first] = 0;
      operands.push_back(graph_.add_constant(levels));
    }
    const ValueId mixed = node(MatMul{}, {node(Softmax{2}, operands), rows});
    return node(Reshape{size}, {node(swap_matrix_axes, {mixed})});
  }

  ValueId unary(ValueId x) {
    using enum Unary::Kind;
    static constexpr std::array<Unary, 19> choices{{{clip, 0, unlimited},
                                                    {clip, -0.25F, 0.5F},
                                                    {leaky_relu, 0.1F},
                                                    {hard_sigmoid, 0.7F, 0.5F},
                                                    {elu, 1},
                                                    {power, 2},
                                                    {power, -0.5F},
                                                    {sigmoid},
                                                    {tanh},
                                                    {softplus},
                                                    {erf},
                                                    {exp},
                                                    {log},
                                                    {sqrt},
                                                    {reciprocal},
                                                    {abs},
                                                    {floor},
                                                    {ceil},
                                                    {clip, -unlimited, 0.5F}}};
    const Unary op = any_of(choices);
    if (op.kind == log || op.kind == sqrt || op.kind == reciprocal || (op.kind == power && op.alpha < 1))
      x = positive(x);
    if (op.kind == exp) x = node(Unary{clip, -unlimited, 3}, {x});
    return node(op, {x});
  }

  // Any readable value that broadcasts with x, or a new input or constant that does.
  ValueId partner(ValueId x) {
    const ValueId other = any_of(readable_);
    const auto agree = [](int64_t a, int64_t b) { return a == b || a == 1 || b == 1; };
    if (one_in(2) && std::ranges::equal(shape(x), shape(other), agree)) return other;
    Shape size = shape(x);
    const bool broadcasts = !one_in(3);
    for (int64_t& length : size) {
      if (broadcasts && one_in(2)) length = length == 1 && one_in(3) ? between(2, 5) : 1;
    }
    return one_in(2) ? constant(size) : input(size);
  }

  ValueId binary(ValueId x) {
    const Binary op{static_cast<Binary::Kind>(between(0, 5))};
    ValueId other = partner(x);
    if (op.kind == Binary::Kind::divide && graph_.values[other].constant)
      return node(op, {x, constant(shape(other), 0.5F, 2)});
    if (one_in(2)) std::swap(x, other);
    return node(op, {x, op.kind == Binary::Kind::divide ? positive(other) : other});
  }

  ValueId reshape(ValueId x) {
    Shape size = shape(x);
    const int from = any_axis(), to = static_cast<int>(between(1, 3));
    int64_t factor = between(1, size[from]);
    while (size[from] % factor != 0) ++factor;
    size[from] /= factor;
    size[to] *= factor;
    return node(Reshape{size}, {x});
  }

  ValueId transpose(ValueId x) {
    Transpose op{{0, 1, 2, 3}};
    std::shuffle(op.permutation.begin() + (one_in(4) ? 0 : 1), op.permutation.end(), random_);
    return node(op, {x});
  }

  // Of the channels, as in ShuffleNet.
  ValueId shuffle(ValueId x) {
    const Shape size = shape(x);
    int64_t groups = between(2, 4);
    while (size[1] % groups != 0) --groups;
    const ValueId split = node(Reshape{{size[0], groups, size[1] / groups, size[2], size[3]}}, {x});
    return node(Reshape{size}, {node(Transpose{{0, 2, 1, 3, 4}}, {split})});
  }

  // Pixels of each square of four become channels.
  ValueId focus(ValueId x) {
    const Shape size{shape(x)[0], shape(x)[1], shape(x)[2] / 2, shape(x)[3] / 2};
    std::vector<ValueId> parts;
    for (const int64_t corner : {0, 1, 2, 3})
      parts.push_back(node(Slice{{0, 0, corner / 2, corner % 2}, {1, 1, 2, 2}, size}, {x}));
    std::shuffle(parts.begin(), parts.end(), random_);
    parts.resize(between(2, 4));
    return node(Concat{1}, parts);
  }

  ValueId slice(ValueId x) {
    Slice op{Shape(4), Shape(4, 1), shape(x)};
    for (int axis = 0; axis < 4; ++axis) {
      if (one_in(2)) continue;
      const int64_t size = op.shape[axis], step = one_in(2) ? 1 : between(1, 3),
                    skipped = between(0, size / 2);
      const bool backwards = one_in(3);
      op.start[axis] = backwards ? size - 1 - skipped : skipped;
      op.step[axis] = backwards ? -step : step;
      op.shape[axis] = between(1, (size - 1 - skipped) / step + 1);
    }
    return node(op, {x});
  }

  // A new axis in the middle, as in a nearest-neighbour resize.
  ValueId expand(ValueId x) {
    Shape size = shape(x), split = size;
    const int64_t axis = between(1, 3), copies = between(2, 3);
    if (size[axis] == 1) {
      size[axis] = between(2, 20);
      return node(Expand{size}, {x});
    }
    split.insert(split.begin() + axis + 1, 1);
    const ValueId spread = node(Reshape{split}, {x});
    split[axis + 1] = copies;
    size[axis] *= copies;
    return node(Reshape{size}, {node(Expand{split}, {spread})});
  }

  ValueId concat(ValueId x) {
    const int axis = one_in(2) ? 1 : any_axis();
    std::vector<ValueId> parts{x};
    for (int64_t more = between(1, 3); more > 0; --more) {
      const ValueId other = one_in(3) ? x : any_of(readable_);
      Shape size = shape(x);
      size[axis] = shape(other)[axis];
      const bool takes_other = size == shape(other) && one_in(2);
      size[axis] = between(1, axis == 0 ? 1 : 9);
      parts.push_back(takes_other ? other : one_in(2) ? constant(size) : input(size));
    }
    std::shuffle(parts.begin(), parts.end(), random_);
    return node(Concat{axis}, parts);
  }

  std::mt19937 random_;
  Graph graph_;
  std::vector<ValueId> readable_;
  bool in_words_ = false;
  bool is_final_ = false;  // The last motif's result is an index or has another rank.
};

}  // namespace

Graph random_graph(uint32_t seed) { return GraphDrawer(seed).draw(); }
Graph random_row_graph(uint32_t seed) { return GraphDrawer(seed).draw_rows(); }
Graph random_word_graph(uint32_t seed) { return GraphDrawer(seed).draw_words(); }
Graph random_shuffle_graph(uint32_t seed) { return GraphDrawer(seed).draw_shuffles(); }

std::vector<Frame> random_frames(const Graph& graph, int count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Frame> frames(count);
  for (Frame& frame : frames) {
    for (const Port& input : graph.inputs) frame.push_back(random_tensor(graph.shape(input.value), random));
  }
  return frames;
}

}  // namespace nngen::testing
