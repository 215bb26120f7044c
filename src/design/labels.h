#pragma once

#include "design/frames.h"

namespace nngen {

// The true class of each row.
struct Labels {
  std::vector<int64_t> classes;
  int64_t subfolders = 0;  // If they came from those.
};

// Refuses anything but `rows` whole numbers from 0 up.
Labels read_labels(const Feed& feed, int64_t rows);

// Numbers the subfolders of the pictures' folder in the order of their names, as PyTorch and Keras do. Empty
// if the pictures lie in no subfolders.
Labels subfolder_labels(const DataSet& data);

}  // namespace nngen
