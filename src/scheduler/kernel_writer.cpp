#include "scheduler/kernel_writer.h"

#include "base/integers.h"
#include "scheduler/filled_slices.h"
#include "scheduler/shuffled_copies.h"
#include "scheduler/turned_copies.h"

namespace nngen {
namespace {

// An offset takes the top of its channel's bias, and multiplies a sum that is narrower than the array's.
bool offsets_fit(const Kernel& kernel, bool wide_input) {
  if (kernel.weight_offsets.empty()) return false;
  const int64_t terms = std::ssize(kernel.weights->data) / kernel.weights->shape[0];
  const int64_t for_low_bytes = wide_input ? terms * low_byte_offset * UINT8_MAX : 0;
  return fits_signed(terms * -INT8_MIN, NNGEN_INPUT_SUM_BITS) &&
         std::ranges::all_of(kernel.epilogue.channels, [&](const ChannelScale& channel) {
           return fits_signed(std::abs(channel.bias) + for_low_bytes, NNGEN_SHORT_BIAS_BITS);
         });
}

}  // namespace

void KernelWriter::add(Kernel kernel) {
  const bool wide_input = result.element_bytes(kernel, input_stream) == 2;
  if (hardware_.weight_bits == 8 || !optimisations_.pack_weights) kernel.weight_levels.clear();
  const bool gains_from_offsets = kernel.weight_bytes == 2 || !kernel.weight_levels.empty();
  if (gains_from_offsets && hardware_.weight_offsets && optimisations_.weight_offsets &&
      offsets_fit(kernel, wide_input)) {
    kernel.weight_bytes = 1;
  } else if (!kernel.weight_offsets.empty()) {
    kernel.weight_offsets.clear();
    kernel.weight_levels.clear();
  }
  for (Kernel& run : by_runs_of_scales(std::move(kernel), lanes)) {
    for (Kernel& piece : with_filled_slices(std::move(run), result, hardware_, optimisations_))
      append(std::move(piece));
  }
}

void KernelWriter::append(Kernel kernel) {
  kernel.name = name;
  kernel.sources = sources;
  kernel.graph_layer = layer_index;
  int64_t pool = 1;
  for (const Axis& axis : kernel.axes) pool *= axis.role == Axis::Role::pool ? axis.size : 1;
  const auto is_narrow = [&](Stream stream) { return result.element_bytes(kernel, stream) == 1; };
  kernel.skips_pauses = has_row_operations && (is_narrow(output_stream) || pool >= hardware_.pixels) &&
                        (is_narrow(operand_stream) || kernel.axes[lane_axis].stride[operand_stream] == 0);
  result.kernels.push_back(std::move(kernel));
}

void KernelWriter::copy(const View& from, const View& to, const Epilogue* epilogue) {
  if (from == to) return;
  std::vector<Kernel> kernels;
  if (optimisations_.array_shuffles) kernels = shuffled_copies(from, to, lanes, has_row_operations);
  if (kernels.empty() && has_row_operations) kernels = turned_copies(from, to, lanes);
  if (kernels.empty()) kernels = alone(copy_kernel(from, to, lanes));
  for (Kernel& kernel : kernels) {
    if (epilogue) kernel.epilogue = *epilogue;
    add(std::move(kernel));
  }
}

View KernelWriter::read_contiguous(ValueId value, int axis) {
  View view = placement.read(value, axis);
  if (view.is_contiguous_along(axis)) return view;
  View turned = placement.new_view(value, axis);
  copy(view, turned);
  placement.settle(value, turned);
  return turned;
}

void KernelWriter::add_with_epilogue(ValueId value, KernelViews views, const Epilogue& epilogue,
                                     const std::function<Kernel(const KernelViews&)>& make) {
  if (!epilogue.table_last || has_row_operations) return add(make(views));
  const View output = views.output;
  views.output = placement.new_view(value, output.shape, output.contiguous_axis());
  result.buffers[views.output.buffer].element_bytes = 2;
  Kernel mixing = make(views);
  mixing.epilogue.table.reset();
  mixing.epilogue.table_last = false;
  add(std::move(mixing));
  Epilogue lookup = passing_epilogue();
  lookup.table = epilogue.table;
  add(sum_kernel({{}, lookup}, {views.output, std::nullopt, output}, lanes));
}

}  // namespace nngen
