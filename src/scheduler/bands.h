#pragma once

#include "scheduler/assign.h"

// A chain of layers runs on a band of rows at a time, so that the tensors between them fit the banks.
namespace nngen {

struct Chain {
  int first = 0, end = 0;  // Of the graph's layers.
  int64_t bands = 1;
  bool parks_rows = false;  // Rows for the next band are copied twice, and take less room meanwhile.
  auto operator<=>(const Chain&) const =
      default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads <=>.
};

// Whether a range of the layer's result rows follows from a range of each input's, or from all of one row.
bool runs_by_rows(const IntegerGraph& graph, const Layer& layer);

// For each value, the last layer that reads it: one past the graph's last for an output, and -1 for none.
std::vector<int> find_last_readers(const IntegerGraph& graph);

// The rows that the layer makes of each row of its input, which are several in a nearest-neighbour Resize.
int64_t rows_from_each(const IntegerGraph& graph, const Layer& layer);

// How the rows of the layer's result reach into those of this input.
Window row_window(const Layer& layer, size_t input);

// The chains are apart and in order, and a graph that calls the host has none. Kernels and buffers still name
// the layers and values of `graph`.
KernelGraph assign_in_bands(const IntegerGraph& graph, const std::vector<Chain>& chains,
                            const Hardware& hardware, const Optimisations& optimisations);

}  // namespace nngen
