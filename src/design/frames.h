#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "design/image_format.h"
#include "graph/integer_graph.h"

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

// Each argument is PATH or NAME=PATH, and names an array, an image or a folder of images.
// Of more than `most` frames, that many are taken at even steps.
std::vector<Frame> read_frames(const std::vector<ModelInput>& inputs,
                               const std::vector<std::string>& arguments, int64_t most = INT64_MAX);

// Synthetic pictures, and values in -1..1, or all over its codes, for another input.
Frame synthetic_frame(const std::vector<ModelInput>& inputs, uint32_t seed);

// All indices below `count`, or `most` of them at even steps.
std::vector<int64_t> even_steps(int64_t count, int64_t most);

// One message for each input whose data lies far outside the range that its codes cover.
std::vector<std::string> range_warnings(const IntegerGraph& graph, const std::vector<Frame>& frames);

// The name of each output's .npy file.
std::vector<std::string> output_file_names(const IntegerGraph& graph);

// Between real values and the port's own, which are its codes if it is quantized.
FloatTensor in_model_terms(FloatTensor reals, const Port& port);
FloatTensor in_real_terms(FloatTensor own, const Port& port);

// The frames of one input or output, as one tensor.
FloatTensor concatenate_frames(const std::vector<Frame>& frames, size_t port);

}  // namespace nngen
