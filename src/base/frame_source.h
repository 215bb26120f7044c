#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "base/tensor.h"

namespace nngen {

// Frames that are made when they are asked for, so that a data set need not fit in memory.
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(size_t count, std::function<Frame(size_t)> make) : count_(count), make_(std::move(make)) {}
  FrameSource(std::vector<Frame> frames)
      : count_(frames.size()),
        make_([held = std::make_shared<std::vector<Frame>>(std::move(frames))](size_t index) {
          return held->at(index);
        }) {}

  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }
  Frame operator[](size_t index) const { return make_(index); }

 private:
  size_t count_ = 0;
  std::function<Frame(size_t)> make_;
};

}  // namespace nngen
