#include "design/frame_writer.h"

#include "base/error.h"
#include "io/npy.h"

namespace nngen {

Shape concatenated_shape(Shape frame, int64_t frames) {
  if (frame.empty()) return frames > 1 ? Shape{frames} : frame;
  frame[0] *= frames;
  return frame;
}

FrameWriter::FrameWriter(const std::filesystem::path& folder, int64_t frames)
    : folder_(folder), staging_(folder), frames_(frames) {
  TemporaryFolder::remove_leftovers(folder);
}

void FrameWriter::append(int64_t key, const FloatTensor& frame, ElementType type) {
  const std::filesystem::path file = staging_.path() / std::to_string(key);
  Array& array = arrays_[key];
  if (array.frames++ == 0) {
    array.shape = concatenated_shape(frame.shape, frames_);
    append_to_file(file, encode_npy_header(array.shape, type));
  }
  append_to_file(file, encode_npy_elements(frame.data, type));
}

std::vector<int64_t> FrameWriter::keys() const {
  std::vector<int64_t> keys;
  keys.reserve(arrays_.size());
  for (const auto& entry : arrays_) keys.push_back(entry.first);
  return keys;
}

Shape FrameWriter::publish(int64_t key, const std::string& name) const {
  ensure(arrays_.at(key).frames == frames_, "an array has every frame once");
  std::filesystem::rename(staging_.path() / std::to_string(key), folder_ / name);
  return arrays_.at(key).shape;
}

}  // namespace nngen
