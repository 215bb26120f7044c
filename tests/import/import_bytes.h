#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "import/import.h"

namespace nngen {

inline Graph import_bytes(const std::string& bytes, const ImportOptions& options = {}) {
  struct TemporaryFile {
    std::string path = ::testing::TempDir() + "nngen-" + std::to_string(getpid()) + "-model.onnx";
    ~TemporaryFile() { unlink(path.c_str()); }
  } file;
  std::ofstream(file.path, std::ios::binary) << bytes;
  return import_model(file.path, options);
}

}  // namespace nngen
