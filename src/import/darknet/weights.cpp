#include "import/darknet/weights.h"

#include <array>
#include <cstring>

#include "base/error.h"
#include "graph/shape_rules.h"

namespace nngen::darknet_import {
namespace {

// Three version numbers, and a count of images that has 64 bits from version 0.2 on.
size_t header_size(std::string_view bytes) {
  std::array<uint32_t, 3> version{};
  if (bytes.size() >= sizeof version) std::memcpy(version.data(), bytes.data(), sizeof version);
  const auto [major, minor, revision] = version;
  if (bytes.size() < sizeof version || major >= 1000 || minor >= 1000)
    refuse(
        "the weights do not start with Darknet's header; give the .weights file that was trained with this "
        ".cfg");
  return sizeof version + (major * 10 + minor >= 2 ? sizeof(uint64_t) : sizeof(uint32_t));
}

}  // namespace

WeightsFile::WeightsFile(std::string_view bytes) : bytes_(bytes), position_(header_size(bytes)) {}

std::optional<Operand> WeightsFile::take(const Shape& shape) {
  check_tensor_shape(shape);
  const size_t count = element_count(shape), start = position_;
  position_ += count * sizeof(float);
  if (position_ > bytes_.size()) return std::nullopt;
  FloatTensor tensor{shape, std::vector<float>(count)};
  std::memcpy(tensor.data.data(), &bytes_[start], count * sizeof(float));
  return Operand::constant(std::move(tensor)).stored();
}

void WeightsFile::refuse_if_short() const {
  if (position_ > bytes_.size()) refuse_length();
}

void WeightsFile::refuse_if_long() const {
  if (position_ < bytes_.size()) refuse_length();
}

void WeightsFile::refuse_length() const {
  refuse(
      "its layers take {} bytes of weights, and the weights file has {}; give the whole .weights file that "
      "was "
      "trained with this .cfg",
      position_, bytes_.size());
}

}  // namespace nngen::darknet_import
