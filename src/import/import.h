#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/metadata.h"
#include "graph/graph.h"

namespace nngen {

struct ImportOptions {
  std::map<std::string, Shape> input_shapes;  // The empty name stands for a model's only input.
  std::vector<std::string> outputs;           // Cuts the graph at these tensors.
  std::filesystem::path weights;              // Of a Darknet model, if they are not beside it.
};

// Reads a model and folds its constants; nothing else is rewritten. The ending .tflite or .cfg
// chooses TFLite or Darknet, and any other ONNX.
Graph import_model(const std::filesystem::path& path, const ImportOptions& options = {});

struct ImportedModel {
  Graph graph;
  Metadata metadata;
};

// With `onnx`, the model is in memory, and `path` is for messages.
ImportedModel import_parts(const std::filesystem::path& path, const std::optional<std::string>& onnx,
                           const ImportOptions& options);

// Of the file, followed by its weights if it is a Darknet model.
std::string model_sha256(const std::filesystem::path& path, const ImportOptions& options);

}  // namespace nngen
