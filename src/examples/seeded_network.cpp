#include "examples/seeded_network.h"

#include <cmath>

#include "base/rows.h"

namespace nngen {

SeededNetwork::SeededNetwork(const std::string& name, const std::string& description)
    : OnnxWriter(name, description + " The weights are seeded and untrained, so the results mean nothing.") {}

// The standard's distributions differ between libraries; the generator's own numbers do not.
FloatTensor SeededNetwork::uniform(const Shape& shape, float limit) {
  auto tensor = filled_tensor<float>(shape);
  for (float& value : tensor.data) value = limit * (static_cast<float>(random_() >> 8) * 0x1p-23F - 1);
  return tensor;
}

FeatureMap SeededNetwork::conv(const FeatureMap& x, int64_t channels, int64_t kernel, float gain,
                               int groups) {
  const int64_t inputs = x.channels / groups;
  const float limit = gain * std::sqrt(3.0F / (inputs * kernel * kernel));
  const std::string weights = floats(uniform({channels, inputs, kernel, kernel}, limit));
  const std::string bias = floats(uniform({channels}, 0.1F));
  const Attributes window{
      {"kernel_shape", Shape(2, kernel)}, {"pads", Shape(4, kernel / 2)}, {"group", groups}};
  return {node("Conv", {x.name, weights, bias}, window), channels};
}

FeatureMap SeededNetwork::max_pool(const FeatureMap& x, int64_t stride) {
  return {node("MaxPool", {x.name}, {{"kernel_shape", Shape{2, 2}}, {"strides", Shape(2, stride)}}),
          x.channels};
}

}  // namespace nngen
