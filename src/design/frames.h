#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/frame_source.h"
#include "design/image_format.h"
#include "graph/integer_graph.h"
#include "nngen/data.h"

// Between users' files and a model's frames. In a file, frames are concatenated along axis 0.
namespace nngen {

struct ModelInput {
  std::string name;
  Shape shape;
  std::optional<ImageFormat> image;
  Port port;
};

template <typename AnyGraph>
std::vector<ModelInput> model_inputs(const AnyGraph& graph, const ImageFormats& images) {
  std::vector<ModelInput> inputs;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    const Port& port = graph.inputs[i];
    inputs.push_back({port.name, graph.values[port.value].shape, images[i], port});
  }
  return inputs;
}

// The pictures of one input, one for each row of its frames.
struct PictureFiles {
  std::filesystem::path path;  // As it was given.
  std::vector<std::filesystem::path> files;
};

// Each frame is read from its files when it is asked for, and refused then if it is damaged.
struct DataSet {
  FrameSource frames;
  std::vector<PictureFiles> pictures;  // For each input; without files if it is given an array.
  std::vector<std::string> warnings;   // Of what was skipped in folders.

  std::vector<std::filesystem::path> pictures_of(size_t frame) const;
};

// The result refers to the arrays that are `given`. Of more than `most` frames, that many are taken at even
// steps.
DataSet read_frames(const std::vector<ModelInput>& inputs, const Data& given, int64_t most = INT64_MAX);

// For several passes: the frames that are asked for first are kept, up to this many bytes.
FrameSource keeping_frames(FrameSource frames, int64_t most_bytes);

// Synthetic pictures, and values in -1..1, or all over its codes, for another input.
Frame synthetic_frame(const std::vector<ModelInput>& inputs, uint32_t seed);

// All indices below `count`, or `most` of them at even steps.
std::vector<int64_t> even_steps(int64_t count, int64_t most);

// The name of each output's .npy file.
std::vector<std::string> output_file_names(const Graph& model);

// Between real values and the port's own, which are its codes if it is quantized.
FloatTensor in_model_terms(FloatTensor reals, const Port& port);
FloatTensor in_real_terms(FloatTensor own, const Port& port);

}  // namespace nngen
