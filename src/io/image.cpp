#include "io/image.h"

#include <libexif/exif-data.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <memory>
#include <numeric>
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

int exif_orientation(const std::filesystem::path& path) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new_from_file(path.c_str()),
                                                            exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry && entry->size == 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
}

// Cameras store the sensor's rows, and say in a tag how the picture was held.
Image upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool mirrors_x = std::set{2, 3, 7, 8}.contains(orientation);
  const bool mirrors_y = std::set{3, 4, 6, 7}.contains(orientation);
  Image image = stored;
  if (transposed) std::swap(image.width, image.height);
  for (int y = 0; y < stored.height; ++y) {
    for (int x = 0; x < stored.width; ++x) {
      std::copy_n(
          pixel_at(stored, mirrors_x ? stored.width - 1 - x : x, mirrors_y ? stored.height - 1 - y : y),
          stored.channels, transposed ? pixel_at(image, y, x) : pixel_at(image, x, y));
    }
  }
  return image;
}

// Resamples each row with a triangle filter, widened when shrinking, and transposes: twice is a resize.
// stb_image_resize is no use here, because it aborts at some ratios of sizes.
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
  return upright({width, height, channels, {pixels.get(), pixels.get() + int64_t{width} * height * channels}},
                 exif_orientation(path));
}

Image stretch(const Image& image, int width, int height) {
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
