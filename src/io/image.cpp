#include "io/image.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace nngen {
namespace {

Image filled_image(int width, int height, int channels, uint8_t value) {
  return {width, height, channels, std::vector<uint8_t>(int64_t{width} * height * channels, value)};
}

uint8_t* pixel_at(Image& image, int64_t x, int64_t y) {
  return &image.pixels[(y * image.width + x) * image.channels];
}

// Resamples each row with a triangle filter, widened when shrinking, and transposes: twice is a resize.
// The Python driver does the same sums, which no library's filter would match.
Image resampled_and_turned(const Image& image, int width) {
  Image result = filled_image(image.height, width, image.channels, 0);
  const double ratio = 1.0 * image.width / width, reach = std::max(ratio, 1.0);
  for (int x = 0; x < width; ++x) {
    const double centre = (x + 0.5) * ratio - 0.5;
    const int first = std::max(static_cast<int>(std::ceil(centre - reach)), 0);
    std::vector<double> weights;
    for (int at = first; at < image.width && at < centre + reach; ++at)
      weights.push_back(reach - std::abs(at - centre));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (int64_t y = 0; y < image.height; ++y) {
      const uint8_t* row = &image.pixels[(y * image.width + first) * image.channels];
      for (int channel = 0; channel < image.channels; ++channel) {
        double sum = 0;
        for (size_t tap = 0; tap < weights.size(); ++tap)
          sum += weights[tap] * row[tap * image.channels + channel];
        pixel_at(result, y, x)[channel] = static_cast<uint8_t>(std::lround(sum / total));
      }
    }
  }
  return result;
}

void paint_patch(Image& image, int size, std::mt19937& random) {
  const auto span = [&](int extent) {
    const int length = 1 + static_cast<int>(random() % size);
    const int start = static_cast<int>(random() % (extent + length - 1)) - length + 1;
    return std::pair(std::max(start, 0), std::min(start + length, extent));
  };
  const auto [left, right] = span(image.width);
  const auto [top, bottom] = span(image.height);
  const int brightness = static_cast<int>(random() % 256);
  for (int channel = 0; channel < image.channels; ++channel) {
    const int value = std::clamp(brightness + static_cast<int>(random() % 97) - 48, 0, 255);
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) pixel_at(image, x, y)[channel] = value;
    }
  }
}

}  // namespace

Image stretch(const Image& image, int width, int height) {
  if (image.width == width && image.height == height) return image;
  return resampled_and_turned(resampled_and_turned(image, width), height);
}

Image letterbox(const Image& image, int width, int height) {
  const double scale = std::min(1.0 * width / image.width, 1.0 * height / image.height);
  const auto scaled = [&](int size) { return std::max(1, static_cast<int>(std::lround(size * scale))); };
  Image fitted = stretch(image, scaled(image.width), scaled(image.height));
  Image padded = filled_image(width, height, image.channels, letterbox_pixel);
  for (int y = 0; y < fitted.height; ++y) {
    std::copy_n(pixel_at(fitted, 0, y), fitted.width * fitted.channels,
                pixel_at(padded, (width - fitted.width) / 2, (height - fitted.height) / 2 + y));
  }
  return padded;
}

Image synthetic_image(int width, int height, int channels, uint32_t seed) {
  std::mt19937 random(seed);
  Image image = filled_image(width, height, channels, 128);
  int patches = 16;
  for (int size = std::max(width, height); size >= 2; size /= 2, patches *= 2) {
    for (int i = 0; i < patches; ++i) paint_patch(image, size, random);
  }
  for (uint8_t& pixel : image.pixels) pixel = std::clamp(pixel + static_cast<int>(random() % 17) - 8, 0, 255);
  return image;
}

}  // namespace nngen
