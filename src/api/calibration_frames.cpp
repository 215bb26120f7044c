#include "api/calibration_frames.h"

#include "api/frame_files.h"

namespace nngen {
namespace {

constexpr int max_calibration_frames = 256;
constexpr int64_t kept_calibration_bytes = int64_t{256} << 20;
constexpr int64_t fewest_frames_to_share = 16, frames_for_one_held_out = 6;

FrameSource some_frames(const FrameSource& frames, const std::vector<int64_t>& indices) {
  return {indices.size(), [=](size_t index) { return frames[indices[index]]; }};
}

}  // namespace

CalibrationFrames calibration_frames(const std::vector<ModelInput>& inputs, const Data& data,
                                     int synthetic_frames, const Diagnostics& diagnostics,
                                     const std::function<Frame(Frame)>& prepare) {
  const auto synthetic = [inputs](size_t index) { return synthetic_frame(inputs, index + 1); };
  const FrameSource originals = data.empty()
                                    ? FrameSource(synthetic_frames, synthetic)
                                    : open_data(inputs, data, diagnostics, max_calibration_frames).frames;
  const FrameSource all = keeping_frames(
      {originals.size(), [=](size_t index) { return prepare(originals[index]); }}, kept_calibration_bytes);
  const int64_t count = std::ssize(all);
  CalibrationFrames frames{.held_out = count >= fewest_frames_to_share};
  std::vector<int64_t> fitting, measuring;
  if (!frames.held_out) measuring = even_steps(count, max_measuring_frames);
  const int64_t held = std::min(max_measuring_frames, count / frames_for_one_held_out);
  for (int64_t index = 0; index < count; ++index) {
    const bool is_held = frames.held_out && index == (2 * std::ssize(measuring) + 1) * count / (2 * held);
    (is_held ? measuring : fitting).push_back(index);
  }
  frames.fitting = some_frames(all, fitting);
  frames.measuring_originals = some_frames(originals, measuring);
  for (const int64_t index : measuring) frames.measuring.push_back(all[index]);
  return frames;
}

}  // namespace nngen
