#pragma once

#include <filesystem>

#include "cli/console.h"
#include "design/design.h"
#include "design/frame_writer.h"
#include "design/frames.h"
#include "design/input_spans.h"
#include "io/folder_lock.h"

// What the commands share: frames in, results out.
namespace nngen {

// Keeps `build` away from a design while a command works on it.
FolderLock lock_for_reading(const std::string& design_folder);
void announce_wait_for_folder();

// As read_frames, and says what was skipped.
DataSet open_data(const std::vector<ModelInput>& inputs, const std::vector<std::string>& arguments,
                  int64_t most = INT64_MAX);
void warn_of_unsuited_data(const InputSpans& spans, const IntegerGraph& graph);

std::filesystem::path result_folder(const std::string& design_folder, const std::string& given);

// A .npy file for each output of a design, in the model's own terms.
class OutputFiles {
 public:
  OutputFiles(const std::filesystem::path& folder, const IntegerGraph& graph, int64_t frames)
      : folder_(folder), graph_(graph), writer_(folder, frames) {}

  void append(Frame outputs);
  void publish() const;

 private:
  std::filesystem::path folder_;
  const IntegerGraph& graph_;
  FrameWriter writer_;
};

}  // namespace nngen
