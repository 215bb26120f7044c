#pragma once

#include "design/frames.h"
#include "nngen/diagnostics.h"

namespace nngen {

constexpr int64_t max_measuring_frames = 8;

struct CalibrationFrames {
  FrameSource fitting;              // They set the scales.
  std::vector<Frame> measuring;     // They give the figures.
  bool held_out = false;            // Otherwise they are some of the others.
  FrameSource measuring_originals;  // As the model takes them.

  int64_t count() const { return std::ssize(fitting) + (held_out ? std::ssize(measuring) : 0); }
};

// Without data, the frames are synthetic. `prepare` turns the model's inputs into the accelerator's.
CalibrationFrames calibration_frames(const std::vector<ModelInput>& inputs, const Data& data,
                                     int synthetic_frames, const Diagnostics& diagnostics,
                                     const std::function<Frame(Frame)>& prepare);

}  // namespace nngen
