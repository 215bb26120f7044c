#pragma once

#include <filesystem>
#include <string>

namespace nngen::onnx_import {

// The real path of a file of weights that a model names. A model cannot have any other file read: the name
// must stay in the model's folder, and a link may lead only there or to where the model's own link leads.
std::filesystem::path find_side_file(const std::filesystem::path& model, const std::string& location);

}  // namespace nngen::onnx_import
