#pragma once

namespace nngen {

// Each changes the cycle count only: results are the same bit for bit with any of them off.
struct Optimisations {
  bool keep_on_chip = true;     // Tensors that fit stay in the banks between kernels.
  bool concat_in_place = true;  // Producers write straight into a Concat's result.
  bool fuse_pools = true;   // A max pool of disjoint windows, or a maximum, runs in its producer's epilogue.
  bool split_pools = true;  // A large maximum runs along rows, then along columns.
  bool fold_kernel_rows = true;  // A kernel row with few channels fills the input lanes at once.
  bool overlap = true;           // Loads and stores run while the array computes.
  bool row_operations = true;    // That unit is built where it pays, and used where it is built.
  bool array_shuffles = true;    // The array interleaves and picks elements that lanes would move one by one.
  bool bands = true;  // Chains of layers run on a few rows at a time, where tensors do not fit the banks.
  bool widen_convs = true;  // A convolution of few filters makes neighbouring pixels on the idle outputs.
  // Three more units that are built where they pay.
  bool stacks = true, wide_epilogue = true, weight_offsets = true;
  bool pack_weights = true;  // Weights of few levels take 4, 2 or 1 bits in DRAM.
};

}  // namespace nngen
