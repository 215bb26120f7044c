#include "examples/seeded_network.h"

namespace nngen {

std::string tiny_cnn_onnx() {
  SeededNetwork net("tiny-cnn", "A few common layers on a 16 x 16 image, for quick trials.");
  FeatureMap x = net.conv({net.input("image", {1, 3, 16, 16}), 3}, 8, 3, 1.4F);
  x.name = net.node("Relu", {x.name});
  x = net.max_pool(x, 2);
  const FeatureMap depthwise = net.conv(x, 8, 3, 1, 8);
  net.output(net.node("Sigmoid", {net.node("Add", {depthwise.name, x.name})}, {}, "features"), {1, 8, 8, 8});
  return net.bytes();
}

}  // namespace nngen
