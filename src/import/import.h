#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "graph/graph.h"

namespace nngen {

struct ImportOptions {
  std::map<std::string, Shape> input_shapes;  // The empty name stands for a model's only input.
  std::vector<std::string> outputs;           // Cuts the graph at these tensors.
};

// Reads a model and folds its constants; nothing else is rewritten.
Graph import_model(const std::filesystem::path& path, const ImportOptions& options = {});

}  // namespace nngen
