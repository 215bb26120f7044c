#include "design/image_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace nngen {
namespace {

// Takes CHW or HWC, after a batch axis if there is one.
std::optional<ImageFormat> picture_geometry(const Shape& shape, const std::string& layout) {
  if (shape.size() != 3 && shape.size() != 4) return std::nullopt;
  const std::vector<int> sizes(shape.end() - 3, shape.end());
  // Unasked, 1 x A x B is a batch of sequences rather than a grey picture.
  const bool may_be_grey = shape.size() == 4 || !layout.empty();
  const auto is_colour = [&](int size) { return size == 3 || (size == 1 && may_be_grey); };
  if (layout != "nhwc" && is_colour(sizes[0])) return ImageFormat{sizes[2], sizes[1], sizes[0], false};
  if (layout != "nchw" && is_colour(sizes[2])) return ImageFormat{sizes[1], sizes[0], sizes[2], true};
  return std::nullopt;
}

std::vector<float> per_channel(std::vector<float> given, float unasked, int channels, const char* option) {
  if (given.size() <= 1) given.assign(channels, given.empty() ? unasked : float{given[0]});
  if (std::ssize(given) != channels) {
    refuse("{} has {} values, but the model's input has {} channel(s); give one value, or one a channel",
           option, given.size(), channels);
  }
  if (!std::all_of(given.begin(), given.end(), [](float value) { return std::isfinite(value); })) {
    refuse("{} takes finite numbers", option);
  }
  return given;
}

struct Normalisation {
  float mean = 0, deviation = 255;
};

// An input of integers takes the pixels as they are; a quantized one, as its 256 codes.
Normalisation unasked_normalisation(const Port& input, const ImageOptions& options) {
  if (!is_integer_type(input.type)) return {};
  if (!input.grid) return {0, 1};
  if (!options.mean.empty() || !options.deviation.empty() || input.grid->bits != 8) return {};
  return {static_cast<float>(input.grid->zero_point + 128), 1 / input.grid->scale};
}

}  // namespace

ImageFormats choose_image_formats(const Graph& graph, const ImageOptions& options) {
  if (std::any_of(options.deviation.begin(), options.deviation.end(), [](float v) { return v <= 0; })) {
    refuse("`std` divides the pixels, so it must be above 0");
  }
  ImageFormats formats;
  bool takes_pictures = false;
  for (const Port& input : graph.inputs) {
    auto& format = formats.emplace_back(picture_geometry(graph.shape(input.value), options.layout));
    if (!format) continue;
    takes_pictures = true;
    const Normalisation unasked = unasked_normalisation(input, options);
    format->mean = per_channel(options.mean, unasked.mean, format->channels, "`mean`");
    format->deviation = per_channel(options.deviation, unasked.deviation, format->channels, "`std`");
    format->bgr = options.bgr;
    format->letterbox = options.letterbox;
  }
  if (!takes_pictures && options != ImageOptions{}) {
    refuse(
        "`mean`, `std`, `bgr`, `letterbox` and `layout` are for pictures, but no input of this model has 1 "
        "or "
        "3 channels{}; leave them out and give .npy arrays",
        options.layout.empty() ? "" : " in the layout " + options.layout);
  }
  return formats;
}

void append_image(const Image& image, const ImageFormat& format, std::vector<float>& values) {
  const Image sized = (format.letterbox ? letterbox : stretch)(image, format.width, format.height);
  const int64_t pixels = int64_t{format.width} * format.height, first = std::ssize(values);
  values.resize(first + pixels * format.channels);
  for (int channel = 0; channel < format.channels; ++channel) {
    const int source = format.bgr ? format.channels - 1 - channel : channel;
    for (int64_t pixel = 0; pixel < pixels; ++pixel) {
      const int64_t place =
          format.channels_last ? pixel * format.channels + channel : channel * pixels + pixel;
      const float level = sized.pixels[pixel * format.channels + source];
      values[first + place] = (level - format.mean[channel]) / format.deviation[channel];
    }
  }
}

std::string describe(const ImageFormat& format) {
  const char* colours = format.bgr ? "BGR" : "RGB";
  return fmt::format("{} {}, {} to {}x{}, (pixel - {}) / {}", format.channels_last ? "NHWC" : "NCHW",
                     format.channels == 1 ? "grey" : colours, format.letterbox ? "letterboxed" : "stretched",
                     format.width, format.height, fmt::join(format.mean, ","),
                     fmt::join(format.deviation, ","));
}

}  // namespace nngen
