#pragma once

#include <filesystem>
#include <map>

#include "graph/graph.h"
#include "io/files.h"

namespace nngen {

Shape concatenated_shape(Shape frame, int64_t frames);
// Concatenated along axis 0; or flat, if another axis differs.
Shape joined_shape(const std::vector<Shape>& frames);

// Writes .npy files a frame at a time, concatenated along axis 0. A file gets its name only when it is whole.
class FrameWriter {
 public:
  FrameWriter(const std::filesystem::path& folder, int64_t frames);

  // `key` tells the files apart.
  void append(int64_t key, const FloatTensor& frame, ElementType type = ElementType::float32);
  // For a tensor whose shape depends on the data. Its file has their joined_shape.
  void append_varying(int64_t key, const FloatTensor& frame, ElementType type);
  std::vector<int64_t> keys() const;
  // Returns the shape of the whole array.
  Shape publish(int64_t key, const std::string& name) const;

 private:
  struct Array {
    Shape shape;
    int64_t frames = 0;
    std::vector<Shape> varying_shapes;
  };

  std::filesystem::path folder_;
  TemporaryFolder staging_;
  int64_t frames_;
  std::map<int64_t, Array> arrays_;
};

}  // namespace nngen
