#include "io/image.h"

#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <memory>
#include <random>
#include <set>

#include "base/error.h"

namespace nngen {
namespace {

constexpr int64_t max_image_pixels = int64_t{1} << 27;

Image filled_image(int width, int height, int channels, uint8_t value) {
  return {width, height, channels, std::vector<uint8_t>(int64_t{width} * height * channels, value)};
}

uint8_t* pixel_at(Image& image, int64_t x, int64_t y) {
  return &image.pixels[(y * image.width + x) * image.channels];
}

// Resizes into a box of the given size, in the centre of `target`.
Image resized_into(const Image& image, Image target, int width, int height) {
  uint8_t* corner = pixel_at(target, (target.width - width) / 2, (target.height - height) / 2);
  const int done =
      stbir_resize_uint8_generic(image.pixels.data(), image.width, image.height, 0, corner, width, height,
                                 target.width * target.channels, image.channels, STBIR_ALPHA_CHANNEL_NONE, 0,
                                 STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, nullptr);
  if (done == 0) throw std::bad_alloc();
  return target;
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

bool is_image_file(const std::filesystem::path& path) {
  static const std::set<std::string> endings = {".png", ".jpg", ".jpeg", ".bmp",
                                                ".gif", ".ppm", ".pgm",  ".tga"};
  return endings.contains(boost::to_lower_copy(path.extension().string()));
}

std::vector<std::filesystem::path> list_images(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> images;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && !entry.is_directory() && is_image_file(entry.path())) images.push_back(entry.path());
  }
  std::sort(images.begin(), images.end());
  return images;
}

Image read_image(const std::filesystem::path& path, int channels) {
  int width = 0, height = 0, stored_channels = 0;
  if (stbi_info(path.c_str(), &width, &height, &stored_channels) != 0 &&
      int64_t{width} * height > max_image_pixels) {
    refuse("the image '{}' has more than {} pixels; scale it down", path.string(), max_image_pixels);
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path.c_str(), &width, &height, &stored_channels, channels), stbi_image_free);
  if (!pixels || width <= 0 || height <= 0) {
    const char* reason = stbi_failure_reason();
    refuse("cannot read the image '{}' ({}); save it again as PNG or JPEG", path.string(),
           reason != nullptr ? reason : "no pixels");
  }
  return {width, height, channels, {pixels.get(), pixels.get() + int64_t{width} * height * channels}};
}

Image stretch(const Image& image, int width, int height) {
  return resized_into(image, filled_image(width, height, image.channels, 0), width, height);
}

Image letterbox(const Image& image, int width, int height) {
  const double scale = std::min(1.0 * width / image.width, 1.0 * height / image.height);
  const auto scaled = [&](int size) { return std::max(1, static_cast<int>(std::lround(size * scale))); };
  return resized_into(image, filled_image(width, height, image.channels, letterbox_pixel),
                      scaled(image.width), scaled(image.height));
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
