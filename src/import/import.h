#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/metadata.h"
#include "host/client.h"

namespace nngen {

struct ImportOptions {
  std::map<std::string, Shape> input_shapes;  // The empty name stands for a model's only input.
  std::vector<std::string> outputs;           // Cuts the graph at these tensors.
  std::filesystem::path weights;              // Of a Darknet model, if they are not beside it.
  std::vector<std::string> host_nodes;
};

// Reads a model and folds its constants; nothing else is rewritten. The ending .tflite or .cfg
// chooses TFLite or Darknet, and any other ONNX.
Graph import_model(const std::filesystem::path& path, const ImportOptions& options = {});

struct ImportedModel {
  Graph graph;  // The accelerator's share.
  Metadata metadata;
  HostPlan host;
};

// With `onnx`, the model is in memory, and `path` is for messages. Without `host`, a node that
// the hardware cannot run is refused.
ImportedModel import_parts(const std::filesystem::path& path, const std::optional<std::string>& onnx,
                           const ImportOptions& options, HostClient* host = nullptr);

// Of the file, followed by its weights if it is a Darknet model.
std::string model_sha256(const std::filesystem::path& path, const ImportOptions& options);

}  // namespace nngen
