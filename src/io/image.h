#pragma once

#include <cstdint>
#include <vector>

namespace nngen {

// Rows of pixels, each grey (1 channel) or red, green and blue (3).
struct Image {
  int width = 0, height = 0, channels = 0;
  std::vector<uint8_t> pixels;
};

// Antialiased and bilinear.
Image stretch(const Image& image, int width, int height);
// Keeps the proportions, centres, and pads with letterbox_pixel.
Image letterbox(const Image& image, int width, int height);
constexpr uint8_t letterbox_pixel = 114;

// Overlapping patches of every size under a little noise, which resembles a photo more than noise alone.
Image synthetic_image(int width, int height, int channels, uint32_t seed);

}  // namespace nngen
