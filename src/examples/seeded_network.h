#pragma once

#include <random>

#include "nngen/onnx_writer.h"

namespace nngen {

struct FeatureMap {
  std::string name;
  int64_t channels = 0;
};

// An ONNX model whose layers draw their weights from one seeded sequence.
class SeededNetwork : public OnnxWriter {
 public:
  SeededNetwork(const std::string& name, const std::string& description);

  // Keeps the image's size, and multiplies the root mean square of its values by about `gain`.
  FeatureMap conv(const FeatureMap& x, int64_t channels, int64_t kernel, float gain, int groups = 1);
  FeatureMap max_pool(const FeatureMap& x, int64_t stride);  // Of 2 x 2.

 private:
  FloatTensor uniform(const Shape& shape, float limit);

  std::mt19937 random_;
};

std::string tiny_cnn_onnx();
std::string yolov3tiny_onnx();

}  // namespace nngen
