// YOLOv3-tiny (Redmon and Farhadi, 2018), with the decoding of its boxes.
#include <array>

#include "examples/seeded_network.h"

namespace nngen {
namespace {

constexpr int64_t image_side = 416;
constexpr int64_t class_count = 80;
constexpr int64_t row_size = 5 + class_count;  // x, y, width, height, objectness, classes
constexpr int64_t anchor_count = 3;

using Anchors = std::array<std::array<float, 2>, anchor_count>;  // Width and height, in pixels.

struct Detections {
  std::string scores, boxes;
};

FeatureMap leaky_conv(SeededNetwork& net, const FeatureMap& x, int64_t channels, int64_t kernel) {
  // The activation halves the power of a signal, and the pools give a little back.
  return {net.node("LeakyRelu", {net.conv(x, channels, kernel, 1.35F).name}, {{"alpha", 0.1F}}), channels};
}

Detections detection_head(SeededNetwork& net, const FeatureMap& x, int64_t side, const Anchors& anchors) {
  const int64_t rows = anchor_count * side * side;
  FloatTensor cells{{rows, 2}}, sizes{{rows, 2}};
  for (int64_t row = 0; row < rows; ++row) {
    for (const int64_t coordinate : {row % side, row / side % side}) cells.data.push_back(coordinate);
    for (const float size : anchors[row / (side * side)]) sizes.data.push_back(size / image_side);
  }

  std::string table = net.conv(x, anchor_count * row_size, 1, 0.8F).name;
  table = net.node("Reshape", {table, net.integers({1, anchor_count, row_size, side, side})});
  table = net.node("Transpose", {table}, {{"perm", Shape{0, 1, 3, 4, 2}}});
  table = net.node("Reshape", {table, net.integers({rows, row_size})});
  const auto of_columns = [&](const char* function, int64_t first, int64_t end) {
    return net.node(
        function,
        {net.node("Slice", {table, net.integers({first}), net.integers({end}), net.integers({1})})});
  };
  const std::string in_cells = net.node("Add", {of_columns("Sigmoid", 0, 2), net.floats(cells)});
  const std::string centre = net.node("Mul", {in_cells, net.floats({{}, {1.0F / side}})});
  const std::string size = net.node("Mul", {of_columns("Exp", 2, 4), net.floats(sizes)});
  return {net.node("Mul", {of_columns("Sigmoid", 5, row_size), of_columns("Sigmoid", 4, 5)}),
          net.node("Concat", {centre, size}, {{"axis", 1}})};
}

std::string doubled_in_size(SeededNetwork& net, const FeatureMap& x) {
  return net.node(
      "Resize", {x.name, "", net.floats({{4}, {1, 1, 2, 2}})},
      {{"mode", "nearest"}, {"nearest_mode", "floor"}, {"coordinate_transformation_mode", "asymmetric"}});
}

}  // namespace

std::string yolov3tiny_onnx() {
  SeededNetwork net("yolov3tiny", "YOLOv3-tiny at 416 x 416, with its decode head.");
  FeatureMap x{net.input("image", {1, 3, image_side, image_side}), 3};
  for (const int64_t channels : {16, 32, 64, 128}) x = net.max_pool(leaky_conv(net, x, channels, 3), 2);
  const FeatureMap route = leaky_conv(net, x, 256, 3);
  x = leaky_conv(net, net.max_pool(route, 2), 512, 3);
  x.name = net.node("Pad", {x.name, net.integers({0, 0, 0, 0, 0, 0, 1, 1})});
  const FeatureMap deep = leaky_conv(net, leaky_conv(net, net.max_pool(x, 1), 1024, 3), 256, 1);
  const Detections coarse =
      detection_head(net, leaky_conv(net, deep, 512, 3), 13, {{{81, 82}, {135, 169}, {344, 319}}});

  const FeatureMap lateral = leaky_conv(net, deep, 128, 1);
  x = {net.node("Concat", {doubled_in_size(net, lateral), route.name}, {{"axis", 1}}),
       lateral.channels + route.channels};
  const Detections fine =
      detection_head(net, leaky_conv(net, x, 256, 3), 26, {{{23, 27}, {37, 58}, {81, 82}}});

  const int64_t rows = anchor_count * (13 * 13 + 26 * 26);
  net.output(net.node("Concat", {coarse.scores, fine.scores}, {{"axis", 0}}, "scores"), {rows, class_count});
  net.output(net.node("Concat", {coarse.boxes, fine.boxes}, {{"axis", 0}}, "boxes"), {rows, 4});
  return net.bytes();
}

}  // namespace nngen
