#pragma once

#include "scheduler/cost.h"

namespace nngen {

// Lists tilings once for all kernels of one shape, and for all designs that differ in their banks alone.
class TilingCatalogue {
 public:
  TilingCatalogue(const DramTiming& dram, bool overlap) : dram_(dram), overlap_(overlap) {}

  // Sums are split only if no whole one leaves room in the banks and in the weight ring. Only
  // `weight_share` of the weights is counted as loaded.
  TilingMenu& menu(const KernelGraph& graph, const Kernel& kernel, const Hardware& hardware,
                   double weight_share);

 private:
  struct Menus {
    TilingMenu whole;
    int64_t roomy_bytes;                    // Of banks, from which the whole sums will do.
    std::map<int, TilingMenu> with_splits;  // By the hardware's partial sums.
  };

  DramTiming dram_;
  bool overlap_;
  std::map<Shape, Menus> menus_;
};

}  // namespace nngen
