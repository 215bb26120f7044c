#include "import/darknet/layers.h"

#include <algorithm>

#include "base/error.h"

namespace nngen::darknet_import {
namespace {

constexpr float batch_norm_epsilon = 1e-5F;

LayerOutput activate(DarknetNetwork& net, ConfigSection& section, LayerOutput x, const char* fallback) {
  static const std::map<std::string, std::pair<const char*, NodeAttributes>> activations{
      {"elu", {"Elu", {}}},
      {"gelu", {"Gelu", {{"approximate", "tanh"}}}},
      {"hardtan", {"Clip", {{"min", -1.0F}, {"max", 1.0F}}}},
      {"leaky", {"LeakyRelu", {{"alpha", 0.1F}}}},
      {"linear", {"Identity", {}}},
      {"logistic", {"Sigmoid", {}}},
      {"mish", {"Mish", {}}},
      {"relie", {"LeakyRelu", {{"alpha", 0.01F}}}},
      {"relu", {"Relu", {}}},
      {"relu6", {"Clip", {{"min", 0.0F}, {"max", 6.0F}}}},
      {"selu", {"Selu", {{"alpha", 1.6732F}, {"gamma", 1.0507F}}}},
      {"swish", {"Swish", {}}},
      {"tanh", {"Tanh", {}}}};
  const std::string name = section.text("activation").value_or(fallback);
  const auto found = activations.find(name);
  if (found == activations.end()) throw UnsupportedUse{"activation=" + name};
  if (name != "linear") x.tensor = net.writer.node(found->second.first, {x.tensor}, found->second.second);
  return x;
}

Shape read_strides(ConfigSection& section) {
  const int64_t both = section.integer("stride", 1, 1);
  return {section.integer("stride_y", both, 1), section.integer("stride_x", both, 1)};
}

// `padding` is that of both ends together.
void slide_window(LayerOutput& x, int64_t size, int64_t padding, const Shape& strides) {
  if (std::min(x.height, x.width) + padding < size) refuse("its window is larger than its input");
  x.height = (x.height + padding - size) / strides[0] + 1;
  x.width = (x.width + padding - size) / strides[1] + 1;
}

LayerOutput translate_convolution(DarknetNetwork& net, ConfigSection& section) {
  LayerOutput x = net.previous();
  const int64_t filters = section.integer("filters", 1, 1), groups = section.integer("groups", 1, 1),
                size = section.integer("size", 1, 1), given_dilation = section.integer("dilation", 1, 1),
                given_padding = section.integer("padding", 0);
  const int64_t dilation = size == 1 ? 1 : given_dilation,
                padding = section.integer("pad", 0) ? size / 2 : given_padding;
  const bool normalizes = section.integer("batch_normalize", 0) + section.integer("cbn", 0) > 0;
  const Shape strides = read_strides(section);
  if (x.channels % groups != 0 || filters % groups != 0)
    refuse("{} channels and {} filters do not make {} groups", x.channels, filters, groups);

  const auto take = [&](const Shape& shape) {
    const std::optional<Operand> values = net.weights.take(shape);
    return values ? net.writer.constant(*values) : "";
  };
  const std::string bias = take({filters});
  const Names norm = normalizes ? Names{take({filters}), take({filters}), take({filters})} : Names{};
  const std::string weights = take({filters, x.channels / groups, size, size});
  x.tensor = net.writer.node("Conv", {x.tensor, weights, normalizes ? "" : bias},
                             {{"strides", strides},
                              {"group", groups},
                              {"dilations", Shape(2, dilation)},
                              {"pads", Shape(4, padding * dilation)}});
  if (normalizes) {
    x.tensor = net.writer.node("BatchNormalization", {x.tensor, norm[0], bias, norm[1], norm[2]},
                               {{"epsilon", batch_norm_epsilon}});
  }
  x.channels = filters;
  slide_window(x, (size - 1) * dilation + 1, 2 * padding * dilation, strides);
  return activate(net, section, x, "logistic");
}

LayerOutput translate_max_pool(DarknetNetwork& net, ConfigSection& section) {
  LayerOutput x = net.previous();
  const int64_t size = section.integer("size", ConfigSection(section).integer("stride", 1, 1), 1);
  const int64_t padding = section.integer("padding", size - 1), before = padding / 2,
                after = padding - before;
  const Shape strides = read_strides(section);
  x.tensor = net.writer.node("MaxPool", {x.tensor},
                             {{"kernel_shape", Shape(2, size)},
                              {"strides", strides},
                              {"pads", Shape{before, before, after, after}}});
  slide_window(x, size, padding, strides);
  return x;
}

LayerOutput translate_average_pool(DarknetNetwork& net, ConfigSection&) {
  return {net.writer.node("GlobalAveragePool", {net.previous().tensor}), net.previous().channels, 1, 1};
}

LayerOutput translate_upsample(DarknetNetwork& net, ConfigSection& section) {
  const LayerOutput& x = net.previous();
  const int64_t stride = section.integer("stride", 2, 1), height = x.height * stride,
                width = x.width * stride;
  const float scale = section.real("scale", 1);
  std::string result =
      net.writer.node("Resize", {x.tensor, "", "", net.writer.list({1, x.channels, height, width})});
  if (scale != 1) result = net.writer.node("Mul", {result, net.writer.scalar(scale)});
  return {result, x.channels, height, width};
}

std::vector<LayerOutput> named_layers(const DarknetNetwork& net, ConfigSection& section, const char* key) {
  std::vector<LayerOutput> layers;
  for (const int64_t index : section.integers(key)) layers.push_back(net.layer(index));
  if (layers.empty()) refuse("'{}' is missing", key);
  return layers;
}

bool same_size(const LayerOutput& a, const LayerOutput& b) {
  return a.height == b.height && a.width == b.width;
}

LayerOutput translate_route(DarknetNetwork& net, ConfigSection& section) {
  const std::vector<LayerOutput> layers = named_layers(net, section, "layers");
  const int64_t groups = section.integer("groups", 1, 1), group = section.integer("group_id", 0);
  LayerOutput result{"", 0, layers.front().height, layers.front().width};
  Names parts;
  for (const LayerOutput& layer : layers) {
    if (!same_size(layer, result)) refuse("its layers differ in size; make width and height multiples of 32");
    if (group >= groups || layer.channels % groups != 0)
      refuse("{} channels have no group {} of {}", layer.channels, group, groups);
    const int64_t size = layer.channels / groups;
    parts.push_back(groups == 1 ? layer.tensor
                                : net.writer.slice(layer.tensor, 1, group * size, (group + 1) * size));
    result.channels += size;
  }
  result.tensor = net.writer.node("Concat", parts, {{"axis", 1}});
  return result;
}

// Where the channels differ in number, those that both have are added.
LayerOutput translate_shortcut(DarknetNetwork& net, ConfigSection& section) {
  LayerOutput x = net.previous();
  for (LayerOutput& other : named_layers(net, section, "from")) {
    if (!same_size(other, x)) throw UnsupportedUse{"layers of different sizes"};
    if (other.channels != x.channels) {
      other.tensor = net.writer.node(
          "Pad", {other.tensor, net.writer.list({0, x.channels - other.channels}), "", net.writer.list({1})});
    }
    x.tensor = net.writer.node("Add", {x.tensor, other.tensor});
  }
  return activate(net, section, x, "linear");
}

// [sam] and [scale_channels]: the previous layer weighs an earlier one.
LayerOutput translate_gate(DarknetNetwork& net, ConfigSection& section) {
  std::vector<LayerOutput> layers = named_layers(net, section, "from");
  if (layers.size() != 1) refuse("'from' takes one layer");
  section.integer("scale_wh", 0);  // The shapes say the same.
  layers[0].tensor = net.writer.node("Mul", {layers[0].tensor, net.previous().tensor});
  return activate(net, section, layers[0], "linear");
}

LayerOutput translate_softmax(DarknetNetwork& net, ConfigSection& section) {
  LayerOutput x = net.previous();
  ModelWriter& writer = net.writer;
  const std::string rows =
      writer.node("Reshape", {x.tensor, writer.list({section.integer("groups", 1, 1), -1})});
  const std::string scores = writer.node("Mul", {rows, writer.scalar(1 / section.real("temperature", 1))});
  x.tensor = writer.node("Reshape", {writer.node("Softmax", {scores}), writer.list({1, -1})});
  return x;
}

LayerOutput translate_training_aid(DarknetNetwork& net, ConfigSection& section) {
  section.unread.clear();
  return net.previous();
}

LayerOutput translate_yolo(DarknetNetwork& net, ConfigSection& section) {
  LayerOutput x = net.previous();
  if (section.integer("new_coords", 0) != 0) throw UnsupportedUse{"new_coords"};
  const int64_t count = section.integer("num", 1, 1), classes = section.integer("classes", 20);
  const std::vector<float> sizes = section.reals("anchors");
  Shape mask = section.integers("mask");
  if (mask.empty()) {
    mask.resize(count);
    std::iota(mask.begin(), mask.end(), 0);
  }
  DetectionHead head{.scale_xy = section.real("scale_x_y", 1)};
  for (const int64_t anchor : mask) {
    if (anchor < 0 || anchor >= std::min(count, std::ssize(sizes) / 2))
      refuse("its mask names anchor {}, which 'num' and 'anchors' do not give", anchor);
    head.anchors.push_back({sizes[2 * anchor], sizes[2 * anchor + 1]});
  }
  if (const int64_t needed = std::ssize(mask) * (5 + classes); x.channels != needed) {
    refuse("{} anchors and {} classes need filters={} in the layer before, not {}", mask.size(), classes,
           needed, x.channels);
  }
  section.unread.clear();  // The rest concerns the loss and the suppression of boxes.
  x.head = head;
  return x;
}

}  // namespace

const LayerOutput& DarknetNetwork::layer(int64_t index) const {
  const int64_t position = index < 0 ? std::ssize(layers) + index : index;
  if (position < 0 || position >= std::ssize(layers)) refuse("there is no layer {} before it", index);
  if (layers[position].head) refuse("it reads a [yolo] layer; start it with a [route] to an earlier one");
  return layers[position];
}

const std::map<std::string, LayerTranslator>& layer_translators() {
  static const std::map<std::string, LayerTranslator> table{
      {"avg", translate_average_pool},    {"avgpool", translate_average_pool},
      {"conv", translate_convolution},    {"convolutional", translate_convolution},
      {"cost", translate_training_aid},   {"dropout", translate_training_aid},
      {"max", translate_max_pool},        {"maxpool", translate_max_pool},
      {"route", translate_route},         {"sam", translate_gate},
      {"scale_channels", translate_gate}, {"shortcut", translate_shortcut},
      {"soft", translate_softmax},        {"softmax", translate_softmax},
      {"upsample", translate_upsample},   {"yolo", translate_yolo},
  };
  return table;
}

}  // namespace nngen::darknet_import
