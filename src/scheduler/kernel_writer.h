#pragma once

#include <functional>

#include "hardware/hardware.h"
#include "scheduler/optimisations.h"
#include "scheduler/placement.h"
#include "scheduler/vector_kernels.h"

namespace nngen {

// Appends the kernels of the layer at hand, in the form that the hardware's units allow.
class KernelWriter {
 public:
  KernelWriter(const IntegerGraph& graph, const Hardware& hardware, const Optimisations& optimisations)
      : placement(graph, optimisations.concat_in_place, result),
        lanes(hardware.lanes),
        has_row_operations(hardware.row_operations && optimisations.row_operations),
        hardware_(hardware),
        optimisations_(optimisations) {}

  void add(Kernel kernel);

  // An epilogue for all elements alike may come along.
  void copy(const View& from, const View& to, const Epilogue* epilogue = nullptr);
  View read_contiguous(ValueId value, int axis);

  // Without the row operations, a table that comes last takes a pass of its own.
  void add_with_epilogue(ValueId value, KernelViews views, const Epilogue& epilogue,
                         const std::function<Kernel(const KernelViews&)>& make);

  KernelGraph result;
  Placement placement;
  const int lanes;
  const bool has_row_operations;

  int layer_index = -1;
  std::string name;
  std::vector<std::string> sources;

 private:
  void append(Kernel kernel);

  const Hardware& hardware_;
  const Optimisations& optimisations_;
};

}  // namespace nngen
