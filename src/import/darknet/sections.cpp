#include "import/darknet/sections.h"

#include <algorithm>

#include "base/error.h"
#include "import/darknet/heads.h"

namespace nngen::darknet_import {
namespace {

constexpr float batch_norm_epsilon = 1e-5F;

SectionOutput activate(DarknetNetwork& net, ConfigSection& section, SectionOutput x, const char* fallback) {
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
void slide_window(SectionOutput& x, int64_t size, int64_t padding, const Shape& strides) {
  if (std::min(x.height, x.width) + padding < size) refuse("its window is larger than its input");
  x.height = (x.height + padding - size) / strides[0] + 1;
  x.width = (x.width + padding - size) / strides[1] + 1;
}

std::string take_weights(DarknetNetwork& net, const Shape& shape) {
  const std::optional<Operand> values = net.weights.take(shape);
  return values ? net.writer.constant(*values) : "";
}

// The scales, means and variances of a batch normalization.
Names take_norm(DarknetNetwork& net, int64_t channels) {
  return {take_weights(net, {channels}), take_weights(net, {channels}), take_weights(net, {channels})};
}

std::string batch_normalized(ModelWriter& writer, const std::string& x, const Names& norm,
                             const std::string& bias) {
  return writer.node("BatchNormalization", {x, norm[0], bias, norm[1], norm[2]},
                     {{"epsilon", batch_norm_epsilon}});
}

std::string as_planes(ModelWriter& writer, const std::string& x, const SectionOutput& size) {
  return writer.node("Reshape", {x, writer.list({1, size.channels, size.height, size.width})});
}

SectionOutput translate_convolution(DarknetNetwork& net, ConfigSection& section) {
  SectionOutput x = net.previous();
  const int64_t filters = section.integer("filters", 1, 1), groups = section.integer("groups", 1, 1),
                size = section.integer("size", 1, 1), given_dilation = section.integer("dilation", 1, 1),
                given_padding = section.integer("padding", 0);
  const int64_t dilation = size == 1 ? 1 : given_dilation,
                padding = section.integer("pad", 0) ? size / 2 : given_padding;
  const bool normalizes = section.integer("batch_normalize", 0) + section.integer("cbn", 0) > 0;
  const Shape strides = read_strides(section);
  if (x.channels % groups != 0 || filters % groups != 0)
    refuse("{} channels and {} filters do not make {} groups", x.channels, filters, groups);

  const std::string bias = take_weights(net, {filters});
  const Names norm = normalizes ? take_norm(net, filters) : Names{};
  const std::string weights = take_weights(net, {filters, x.channels / groups, size, size});
  x.tensor = net.writer.node("Conv", {x.tensor, weights, normalizes ? "" : bias},
                             {{"strides", strides},
                              {"group", groups},
                              {"dilations", Shape(2, dilation)},
                              {"pads", Shape(4, padding * dilation)}});
  if (normalizes) x.tensor = batch_normalized(net.writer, x.tensor, norm, bias);
  x.channels = filters;
  slide_window(x, (size - 1) * dilation + 1, 2 * padding * dilation, strides);
  return activate(net, section, x, "logistic");
}

// Unlike a convolution's, its weights come before those of its normalization.
SectionOutput translate_connected(DarknetNetwork& net, ConfigSection& section) {
  const SectionOutput& x = net.previous();
  SectionOutput y{"", section.integer("output", 1, 1), 1, 1};
  const bool normalizes = section.integer("batch_normalize", 0) != 0;
  const std::string bias = take_weights(net, {y.channels});
  const std::string weights = take_weights(net, {y.channels, x.channels * x.height * x.width});
  y.tensor = net.writer.node(
      "Gemm", {net.writer.node("Flatten", {x.tensor}), weights, normalizes ? "" : bias}, {{"transB", 1}});
  if (normalizes) y.tensor = batch_normalized(net.writer, y.tensor, take_norm(net, y.channels), bias);
  y = activate(net, section, y, "logistic");
  y.tensor = as_planes(net.writer, y.tensor, y);
  return y;
}

SectionOutput translate_max_pool(DarknetNetwork& net, ConfigSection& section) {
  SectionOutput x = net.previous();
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

SectionOutput translate_average_pool(DarknetNetwork& net, ConfigSection&) {
  return {net.writer.node("GlobalAveragePool", {net.previous().tensor}), net.previous().channels, 1, 1};
}

SectionOutput translate_upsample(DarknetNetwork& net, ConfigSection& section) {
  const SectionOutput& x = net.previous();
  const int64_t stride = section.integer("stride", 2, 1), height = x.height * stride,
                width = x.width * stride;
  const float scale = section.real("scale", 1);
  std::string result =
      net.writer.node("Resize", {x.tensor, "", "", net.writer.list({1, x.channels, height, width})});
  if (scale != 1) result = net.writer.node("Mul", {result, net.writer.scalar(scale)});
  return {result, x.channels, height, width};
}

// Outside training it takes the middle, and maps 0..1 to -1..1.
SectionOutput translate_crop(DarknetNetwork& net, ConfigSection& section) {
  ModelWriter& writer = net.writer;
  const SectionOutput& x = net.previous();
  SectionOutput y{"", x.channels, section.integer("crop_height", 1, 1), section.integer("crop_width", 1, 1)};
  if (y.height > x.height || y.width > x.width) refuse("its crop is larger than its input");
  const int64_t top = (x.height - y.height) / 2, left = (x.width - y.width) / 2;
  y.tensor = writer.slice(writer.slice(x.tensor, 2, top, top + y.height), 3, left, left + y.width);
  if (section.integer("noadjust", 0) == 0)
    y.tensor = writer.node("Sub", {writer.node("Mul", {y.tensor, writer.scalar(2)}), writer.scalar(1)});
  for (const char* training : {"flip", "saturation", "exposure", "shift"}) section.text(training);
  return y;
}

SectionOutput blocks_as_channels(const SectionOutput& x, int64_t stride) {
  if (x.height % stride != 0 || x.width % stride != 0)
    refuse("its stride of {} does not divide {} x {}; make width and height multiples of 32", stride, x.width,
           x.height);
  return {"", x.channels * stride * stride, x.height / stride, x.width / stride};
}

SectionOutput translate_reorg3d(DarknetNetwork& net, ConfigSection& section) {
  const int64_t stride = section.integer("stride", 1, 1);
  SectionOutput y = blocks_as_channels(net.previous(), stride);
  y.tensor = net.writer.node("SpaceToDepth", {net.previous().tensor}, {{"blocksize", stride}});
  return y;
}

// YOLOv2's: it reads its input's memory as fewer and larger planes, and takes the blocks of those.
SectionOutput translate_reorg(DarknetNetwork& net, ConfigSection& section) {
  const SectionOutput& x = net.previous();
  const int64_t stride = section.integer("stride", 1, 1), block = stride * stride;
  SectionOutput y = blocks_as_channels(x, stride);
  if (x.channels % block != 0)
    refuse("its stride needs a multiple of {} channels, not {}", block, x.channels);
  const std::string planes =
      as_planes(net.writer, x.tensor, {"", x.channels / block, x.height * stride, x.width * stride});
  y.tensor = as_planes(net.writer, net.writer.node("SpaceToDepth", {planes}, {{"blocksize", stride}}), y);
  return y;
}

std::vector<SectionOutput> named_layers(const DarknetNetwork& net, ConfigSection& section, const char* key) {
  std::vector<SectionOutput> layers;
  for (const int64_t index : section.integers(key)) layers.push_back(net.layer(index));
  if (layers.empty()) refuse("'{}' is missing", key);
  return layers;
}

bool same_size(const SectionOutput& a, const SectionOutput& b) {
  return a.height == b.height && a.width == b.width;
}

SectionOutput translate_route(DarknetNetwork& net, ConfigSection& section) {
  const std::vector<SectionOutput> layers = named_layers(net, section, "layers");
  const int64_t groups = section.integer("groups", 1, 1), group = section.integer("group_id", 0);
  SectionOutput result{"", 0, layers.front().height, layers.front().width};
  Names parts;
  for (const SectionOutput& layer : layers) {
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

// Pads with zeros, or crops, at the end of each axis.
std::string fitted(ModelWriter& writer, const SectionOutput& x, const SectionOutput& to) {
  if (x.channels == to.channels && same_size(x, to)) return x.tensor;
  return writer.node("Pad", {x.tensor, writer.list({0, 0, 0, 0, 0, to.channels - x.channels,
                                                    to.height - x.height, to.width - x.width})});
}

// A larger layer gives every n-th pixel, and a smaller one goes to every n-th.
SectionOutput at_pitch_of(ModelWriter& writer, SectionOutput x, const SectionOutput& target) {
  const int64_t stride = x.width / target.width, spacing = target.width / x.width;
  if (stride != x.height / target.height || spacing != target.height / x.height)
    refuse("its layers' widths and heights are in different ratios; make width and height multiples of 32");
  if (stride > 1) {
    x.height = target.height;
    x.width = target.width;
    x.tensor =
        writer.slice(writer.slice(x.tensor, 2, 0, x.height * stride, stride), 3, 0, x.width * stride, stride);
  } else if (spacing > 1) {
    const std::string blocks = fitted(writer, x, {"", x.channels * spacing * spacing, x.height, x.width});
    x.tensor = writer.node("DepthToSpace", {blocks}, {{"blocksize", spacing}});
    x.height *= spacing;
    x.width *= spacing;
  }
  return x;
}

// Where the layers differ in size, the elements that both have are added.
SectionOutput translate_shortcut(DarknetNetwork& net, ConfigSection& section) {
  SectionOutput x = net.previous();
  for (const SectionOutput& other : named_layers(net, section, "from"))
    x.tensor = net.writer.node("Add", {x.tensor, fitted(net.writer, at_pitch_of(net.writer, other, x), x)});
  return activate(net, section, x, "linear");
}

// [sam] and [scale_channels]: the previous layer weighs an earlier one.
SectionOutput translate_gate(DarknetNetwork& net, ConfigSection& section) {
  std::vector<SectionOutput> layers = named_layers(net, section, "from");
  if (layers.size() != 1) refuse("'from' takes one layer");
  section.integer("scale_wh", 0);  // The shapes say the same.
  layers[0].tensor = net.writer.node("Mul", {layers[0].tensor, net.previous().tensor});
  return activate(net, section, layers[0], "linear");
}

SectionOutput translate_softmax(DarknetNetwork& net, ConfigSection& section) {
  SectionOutput x = net.previous();
  ModelWriter& writer = net.writer;
  const std::string rows =
      writer.node("Reshape", {x.tensor, writer.list({section.integer("groups", 1, 1), -1})});
  const std::string scores = writer.node("Mul", {rows, writer.scalar(1 / section.real("temperature", 1))});
  x.tensor = writer.node("Reshape", {writer.node("Softmax", {scores}), writer.list({1, -1})});
  return x;
}

SectionOutput translate_training_aid(DarknetNetwork& net, ConfigSection& section) {
  section.unread.clear();
  return net.previous();
}

}  // namespace

const SectionOutput& DarknetNetwork::layer(int64_t index) const {
  const int64_t position = index < 0 ? std::ssize(layers) + index : index;
  if (position < 0 || position >= std::ssize(layers)) refuse("there is no layer {} before it", index);
  if (layers[position].head)
    refuse("it reads a [yolo] layer or a [region]; start it with a [route] to an earlier one");
  return layers[position];
}

const std::map<std::string, SectionTranslator>& section_translators() {
  static const std::map<std::string, SectionTranslator> table{
      {"avg", translate_average_pool},     {"avgpool", translate_average_pool},
      {"conn", translate_connected},       {"connected", translate_connected},
      {"conv", translate_convolution},     {"convolutional", translate_convolution},
      {"cost", translate_training_aid},    {"crop", translate_crop},
      {"dropout", translate_training_aid}, {"max", translate_max_pool},
      {"maxpool", translate_max_pool},     {"region", translate_region},
      {"reorg", translate_reorg},          {"reorg3d", translate_reorg3d},
      {"route", translate_route},          {"sam", translate_gate},
      {"scale_channels", translate_gate},  {"shortcut", translate_shortcut},
      {"soft", translate_softmax},         {"softmax", translate_softmax},
      {"upsample", translate_upsample},    {"yolo", translate_yolo},
  };
  return table;
}

}  // namespace nngen::darknet_import
