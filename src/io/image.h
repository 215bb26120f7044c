#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace nngen {

// Rows of pixels, each grey (1 channel) or red, green and blue (3).
struct Image {
  int width = 0, height = 0, channels = 0;
  std::vector<uint8_t> pixels;
};

// Judges by the ending, in either case.
bool is_image_file(const std::filesystem::path& path);
// A folder's images in the order of their names, without hidden files.
std::vector<std::filesystem::path> list_images(const std::filesystem::path& folder);

Image read_image(const std::filesystem::path& path, int channels);

// Antialiased and bilinear.
Image stretch(const Image& image, int width, int height);
// Keeps the proportions, centres, and pads with letterbox_pixel.
Image letterbox(const Image& image, int width, int height);
constexpr uint8_t letterbox_pixel = 114;

// Overlapping patches of every size under a little noise, which resembles a photo more than noise alone.
Image synthetic_image(int width, int height, int channels, uint32_t seed);

}  // namespace nngen
