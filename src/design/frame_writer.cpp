#include "design/frame_writer.h"

#include "base/error.h"
#include "io/npy.h"

namespace nngen {

Shape concatenated_shape(Shape frame, int64_t frames) {
  if (frame.empty()) return frames > 1 ? Shape{frames} : frame;
  frame[0] *= frames;
  return frame;
}

Shape joined_shape(const std::vector<Shape>& frames) {
  Shape joined = frames.at(0);
  if (frames.size() == 1) return joined;
  int64_t rows = 0, elements = 0;
  bool agree = !joined.empty();
  for (const Shape& shape : frames) {
    agree = agree && shape.size() == joined.size() &&
            std::equal(shape.begin() + 1, shape.end(), joined.begin() + 1);
    rows += agree ? shape[0] : 0;
    elements += element_count(shape);
  }
  if (!agree) return {elements};
  joined[0] = rows;
  return joined;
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

void FrameWriter::append_varying(int64_t key, const FloatTensor& frame, ElementType type) {
  const std::filesystem::path elements = staging_.path() / fmt::format("{}.elements", key);
  append_to_file(elements, encode_npy_elements(frame.data, type));
  Array& array = arrays_[key];
  array.varying_shapes.push_back(frame.shape);
  if (++array.frames < frames_) return;
  array.shape = joined_shape(array.varying_shapes);
  write_file(staging_.path() / std::to_string(key),
             encode_npy_header(array.shape, type) + read_file(elements));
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
