#pragma once

#include "design/design.h"
#include "design/frame_writer.h"
#include "design/frames.h"
#include "design/input_spans.h"
#include "nngen/design.h"

// What running and simulating share: frames in, results out.
namespace nngen {

// As read_frames, and says what was skipped.
DataSet open_data(const std::vector<ModelInput>& inputs, const Data& data, const Diagnostics& diagnostics,
                  int64_t most = INT64_MAX);
void warn_of_unsuited_data(const InputSpans& spans, const IntegerGraph& graph,
                           const Diagnostics& diagnostics);

// Gathers a design's outputs in the model's own terms: a .npy file for each, or without a folder, in memory.
class OutputGatherer {
 public:
  OutputGatherer(const std::filesystem::path& folder, Graph model, int64_t frames);

  void append(Frame outputs);
  // With `pictures`, which is empty or has an entry for each input, it also tells each row's file.
  void publish(Results& results, const std::vector<PictureFiles>& pictures) &&;

 private:
  std::filesystem::path folder_;
  Graph model_;
  int64_t frames_;
  std::optional<FrameWriter> writer_;
  Outputs arrays_;
  std::map<std::string, std::vector<Shape>> shapes_;  // Of those that depend on the data.
};

}  // namespace nngen
