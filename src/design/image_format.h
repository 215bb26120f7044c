#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/graph.h"
#include "io/image.h"

namespace nngen {

// How a picture becomes a model input: (pixel - mean) / deviation, with pixels in 0..255.
struct ImageFormat {
  int width = 0, height = 0, channels = 0;
  bool channels_last = false;
  std::vector<float> mean, deviation;  // One for each channel, in the model's order.
  bool bgr = false;
  bool letterbox = false;
  bool operator==(const ImageFormat&) const = default;
};

// One for each input of a model; empty for an input that is no picture.
using ImageFormats = std::vector<std::optional<ImageFormat>>;

// What the user said about pictures; the rest is inferred.
struct ImageOptions {
  std::vector<float> mean, deviation;
  bool bgr = false;
  bool letterbox = false;
  std::string layout;  // "nchw", "nhwc" or empty.
  bool operator==(const ImageOptions&) const = default;
};

ImageFormats choose_image_formats(const Graph& graph, const ImageOptions& options);

// Resizes and normalises a picture, and adds its values to the end of `values`.
void append_image(const Image& image, const ImageFormat& format, std::vector<float>& values);

std::string describe(const ImageFormat& format);

}  // namespace nngen
