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

  // The first kernel whose blocks for this target have the same bytes.
  int owner(Target target, int kernel);

 private:
  using Key = std::tuple<Target, const CodeTensor*, Shape>;
  Key key_of(Target target, const Kernel& kernel) const;

  const KernelGraph& graph_;
  int first_sharer_;
  std::map<Key, int> owners_;
};

// For each kernel, whether an earlier one has left its weights in the ring. It is a forecast for the cost of
// a tiling; the loads are decided by ConstantLoader.
std::vector<bool> find_kept_weights(const KernelGraph& graph, const Hardware& hardware);

}  // namespace nngen
