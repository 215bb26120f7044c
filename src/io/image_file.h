#pragma once

#include <filesystem>
#include <vector>

#include "io/image.h"

namespace nngen {

constexpr const char* image_format_names = "PNG, JPEG, WebP, TIFF, BMP, GIF, PNM or TGA";

// Judges by the ending, in either case.
bool is_image_file(const std::filesystem::path& path);

// Each list is in the order of the names, and has nothing hidden.
struct ImageListing {
  std::vector<std::filesystem::path> images, skipped_files, skipped_folders;
};

// A folder gives its own images or, if it has none, those of its subfolders.
ImageListing list_images(const std::filesystem::path& folder);

// The first picture of the file, upright, without alpha, and with 1 or 3 channels.
Image read_image(const std::filesystem::path& path, int channels);

}  // namespace nngen
