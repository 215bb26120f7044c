#include "io/image_file.h"

#include <magick/api.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <future>
#include <memory>
#include <set>

#include "base/error.h"
#include "io/files.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;
using MagickImage = std::unique_ptr<::Image, void (*)(::Image*)>;

constexpr int64_t max_image_pixels = int64_t{1} << 27;

std::string lower_ending(const fs::path& path) { return boost::to_lower_copy(path.extension().string()); }

struct MagickReport : ExceptionInfo {
  MagickReport() { GetExceptionInfo(this); }
  MagickReport(const MagickReport&) = delete;
  MagickReport& operator=(const MagickReport&) = delete;
  ~MagickReport() { DestroyExceptionInfo(this); }

  // To libjpeg, data that ends early is only worth a warning.
  MagickImage checked(::Image* result) const {
    MagickImage image(result, DestroyImageList);
    const std::string problem = reason != nullptr ? reason : "no pixels";
    if (!image || severity >= ErrorException || boost::icontains(problem, "premature end"))
      refuse("{}", problem);
    return image;
  }
};

// It sets the OpenMP thread count of the thread that starts it, so it gets a thread of its own.
void start_magick() {
  const auto start = [] {
    MagickReport report;
    return InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, &report) == MagickPass;
  };
  static const bool started = std::async(std::launch::async, start).get();
  ensure(started, "GraphicsMagick starts");
}

// GraphicsMagick also takes documents and scripts, for which it would open other files and run programs.
std::string picture_format(const std::string& bytes, const fs::path& path) {
  static const std::set<std::string> pictures = {"PNG", "JPEG", "WEBP", "TIFF", "BIGTIFF",
                                                 "BMP", "GIF",  "PBM",  "PGM",  "PPM"};
  std::array<char, MaxTextExtent> format{};
  MagickReport report;
  GetMagickFileFormat(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), format.data(),
                      format.size(), &report);
  if (pictures.contains(format.data())) return format.data();
  if (lower_ending(path) != ".tga") refuse("it is no {}", image_format_names);
  return "TGA";  // It has no signature.
}

// GraphicsMagick 1.3.40 misreads a binary PGM or PPM whose maximum does not fill its bytes, such as 1023.
// This raises the maximum in the header, and returns the gain that makes up for it.
double raise_pnm_maximum(std::string& bytes) {
  if (!bytes.starts_with("P5") && !bytes.starts_with("P6")) return 1;
  constexpr const char* blanks = " \t\r\n\v\f";
  size_t start = 0, end = 2;
  int number = 0;
  for (int field = 0; field < 3; ++field) {  // Width, height, maximum.
    start = bytes.find_first_not_of(blanks, end);
    while (start < bytes.size() && bytes[start] == '#')
      start = bytes.find_first_not_of(blanks, bytes.find_first_of("\r\n", start));
    start = std::min(start, bytes.size());
    end = std::from_chars(bytes.data() + start, bytes.data() + bytes.size(), number = 0).ptr - bytes.data();
  }
  if (number < 1 || number > 65535) refuse("its header has no maximum from 1 to 65535");
  const int full = number > 255 ? 65535 : 255;
  bytes.replace(start, end - start, std::to_string(full));
  return static_cast<double>(full) / number;
}

// The library sees bytes alone, as it would read a format, a page or a command into a file's name.
MagickImage decode_picture(std::string bytes, const std::string& format) {
  const double gain = raise_pnm_maximum(bytes);
  const std::unique_ptr<ImageInfo, void (*)(ImageInfo*)> options(CloneImageInfo(nullptr), DestroyImageInfo);
  MagickStrlCpy(options->magick, format.c_str(), MaxTextExtent);
  MagickStrlCpy(options->filename, (format + ":").c_str(), MaxTextExtent);
  options->subrange = 1;
  MagickReport header_report, report;
  const MagickImage header =
      header_report.checked(PingBlob(options.get(), bytes.data(), bytes.size(), &header_report));
  if (static_cast<double>(header->columns) * static_cast<double>(header->rows) > max_image_pixels)
    refuse("it has more than {} pixels; scale it down", max_image_pixels);
  MagickImage image = report.checked(BlobToImage(options.get(), bytes.data(), bytes.size(), &report));
  if (TransformColorspace(image.get(), RGBColorspace) != MagickPass) refuse("its colours have no RGB form");
  if (gain != 1) QuantumOperatorImage(image.get(), AllChannels, MultiplyQuantumOp, gain, &report);
  const bool is_turned = image->orientation > TopLeftOrientation && format != "PNG";
  return report.checked(is_turned ? AutoOrientImage(image.get(), image->orientation, &report)
                                  : image.release());
}

// Of 16 bits the upper 8 are kept. The weights of grey are also those of the Python driver.
Image with_byte_channels(const ::Image& decoded, int channels) {
  Image image{static_cast<int>(decoded.columns), static_cast<int>(decoded.rows), channels, {}};
  image.pixels.resize(int64_t{image.width} * image.height * channels);
  const int kept_bits = decoded.depth > 8 ? 0xFFFF : 0xFF00;
  uint8_t* next = image.pixels.data();
  MagickReport report;
  for (int y = 0; y < image.height; ++y) {
    const PixelPacket* row = AcquireImagePixels(&decoded, 0, y, decoded.columns, 1, &report);
    if (row == nullptr) refuse("no pixels");
    for (const PixelPacket* pixel = row; pixel != row + image.width; ++pixel) {
      const int red = ScaleQuantumToShort(pixel->red) & kept_bits;
      const int green = ScaleQuantumToShort(pixel->green) & kept_bits;
      const int blue = ScaleQuantumToShort(pixel->blue) & kept_bits;
      if (channels == 1) {
        *next++ = (77 * red + 150 * green + 29 * blue) >> 16;
      } else {
        *next++ = red >> 8;
        *next++ = green >> 8;
        *next++ = blue >> 8;
      }
    }
  }
  return image;
}

// `above` holds the folders that led here, as a link may point back to one.
void gather_images(const fs::path& folder, std::set<fs::path> above, ImageListing& listing) {
  if (!above.insert(fs::canonical(folder)).second) return;
  const size_t images_before = listing.images.size();
  std::vector<fs::path> subfolders;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (path.filename().string().starts_with('.')) continue;
    if (fs::is_directory(path)) {
      subfolders.push_back(path);
    } else {
      (is_image_file(path) ? listing.images : listing.skipped_files).push_back(path);
    }
  }
  if (listing.images.size() > images_before) {
    listing.skipped_folders.insert(listing.skipped_folders.end(), subfolders.begin(), subfolders.end());
    return;
  }
  for (const fs::path& subfolder : subfolders) gather_images(subfolder, above, listing);
}

}  // namespace

bool is_image_file(const fs::path& path) {
  static const std::set<std::string> endings = {".png",  ".jpg", ".jpeg", ".jpe", ".jfif",
                                                ".webp", ".tif", ".tiff", ".bmp", ".gif",
                                                ".ppm",  ".pgm", ".pbm",  ".pnm", ".tga"};
  return endings.contains(lower_ending(path));
}

ImageListing list_images(const fs::path& folder) {
  ImageListing listing;
  gather_images(folder, {}, listing);
  return listing;
}

Image read_image(const fs::path& path, int channels) {
  std::string bytes = read_file(path);
  start_magick();
  try {
    const std::string format = picture_format(bytes, path);
    return with_byte_channels(*decode_picture(std::move(bytes), format), channels);
  } catch (const InputError& error) {
    refuse("cannot read the image '{}' ({}); save it again as PNG or JPEG", path.string(), error.what());
  }
}

}  // namespace nngen
