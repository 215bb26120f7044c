#pragma once

#include <map>

#include "hardware/hardware.h"
#include "scheduler/task.h"

namespace nngen {

// Finds the kernels that can use an earlier one's constants, as the steps of a recurrent layer can. The
// search begins at the first kernel whose weights come again: before it, little repeats.
class SharedConstants {
 public:
  explicit SharedConstants(const KernelGraph& graph);

  // The first and the last kernel whose blocks for this target have the bytes of this one's.
  int first_user(Target target, int kernel) const;
  int last_user(Target target, int kernel) const;

 private:
  using TargetOfKernel = std::pair<Target, int>;
  std::map<TargetOfKernel, int> firsts_;
  std::map<TargetOfKernel, int> lasts_;  // By the first.
};

Target weight_target(const Kernel& kernel);

// For each kernel, the share of its weights that an earlier one has not left in the ring. It is a forecast
// for the cost of a tiling; ConstantLoader decides the loads.
std::vector<double> weight_shares_to_load(const KernelGraph& graph, const Hardware& hardware);

}  // namespace nngen
