#include "api/calibration_frames.h"

#include "api/frame_files.h"

namespace nngen {
namespace {

constexpr int max_calibration_frames = 256;
constexpr int synthetic_calibration_frames = 8;
constexpr int64_t kept_calibration_bytes = int64_t{256} << 20;
constexpr int64_t fewest_frames_to_share = 16, frames_for_one_held_out = 6;

}  // namespace

CalibrationFrames calibration_frames(const std::vector<ModelInput>& inputs, const Data& data,
                                     const Diagnostics& diagnostics) {
  const auto synthetic = [inputs](size_t index) { return synthetic_frame(inputs, index + 1); };
  const FrameSource all =
      keeping_frames(data.empty() ? FrameSource(synthetic_calibration_frames, synthetic)
                                  : open_data(inputs, data, diagnostics, max_calibration_frames).frames,
                     kept_calibration_bytes);
  const int64_t count = std::ssize(all);
  CalibrationFrames frames{.fitting = all, .held_out = count >= fewest_frames_to_share};
  if (!frames.held_out) {
    for (const int64_t index : even_steps(count, max_measuring_frames))
      frames.measuring.push_back(all[index]);
    return frames;
  }
  const int64_t held = std::min(max_measuring_frames, count / frames_for_one_held_out);
  std::vector<int64_t> fitting;
  for (int64_t index = 0; index < count; ++index) {
    if (index == (2 * std::ssize(frames.measuring) + 1) * count / (2 * held)) {
      frames.measuring.push_back(all[index]);
    } else {
      fitting.push_back(index);
    }
  }
  frames.fitting = {fitting.size(), [all, fitting](size_t index) { return all[fitting[index]]; }};
  return frames;
}

}  // namespace nngen
