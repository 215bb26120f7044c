#pragma once

#include <functional>

#include "graph/integer_graph.h"
#include "scheduler/kernel.h"

// Kernels without weights of their own: copies, element-wise work, sums and selections.
namespace nngen {

struct KernelViews {
  View input;
  std::optional<View> operand;
  View output;
};

Epilogue passing_epilogue();  // Leaves codes as they are.

// The free loops in memory order, with those that continue one another merged.
std::vector<Axis> merged_loops(const Kernel& kernel);

// Takes the first such loop out of the list.
std::optional<Axis> take_loop(std::vector<Axis>& loops, const std::function<bool(const Axis&)>& is_wanted);

// Picks the loop that runs across the lanes. Without one, the kernel moves one element a cycle.
Kernel vectorised(Kernel kernel, int lanes);

// A kernel that reads and writes the views, with no loops yet and an epilogue that passes codes on.
Kernel kernel_over(std::string kind, const KernelViews& views);

// The loop along one axis of the views.
Axis axis_of(const KernelViews& views, int axis, Axis::Role role = Axis::Role::pixel);

// Adds the loops that slide a window over axis 2 + `direction` of the input, with `pool` results to each
// output.
void add_window(Kernel& kernel, const KernelViews& views, const Window& window, int direction,
                Axis::Role tap_role, int64_t pool = 1);

// A copy with a loop for each axis, none of them across the lanes yet.
Kernel copy_by_axes(const View& from, const View& to);
Kernel copy_kernel(const View& from, const View& to, int lanes);
Kernel sum_kernel(const IntegerSum& sum, const KernelViews& views, int lanes);
// Where the scales change only a few times along an axis other than the lanes, each run gets a kernel with
// one scale. Otherwise each position would load a vector of them.
std::vector<Kernel> by_runs_of_scales(Kernel kernel, int lanes);

Kernel pool_kernel(const Window& window, int32_t pad_code, const KernelViews& views, int lanes);

// Selects along `axis`; each element of the output covers `chunk` of the input.
Kernel select_kernel(const Reduce& reduce, int axis, int64_t chunk, const KernelViews& views, int lanes);

}  // namespace nngen
