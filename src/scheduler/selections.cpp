#include "scheduler/selections.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/integers.h"

namespace nngen {
namespace {

constexpr int64_t fewest_turned_rows = 4;
constexpr int64_t most_pieces = 64;

bool selects_index(const Reduce& reduce) {
  return reduce.kind == Reduce::Kind::arg_max || reduce.kind == Reduce::Kind::arg_min;
}

// Lanes cannot be compared with one another, so a contiguous axis is cut into rows that can, or turned.
class SelectionWriter {
 public:
  SelectionWriter(KernelWriter& writer, Selection selection, const Hardware& hardware)
      : writer_(writer),
        selection_(std::move(selection)),
        longest_(longest_selection(selection_.reduce, hardware)),
        activation_bytes_(hardware.activation_bytes()) {}

  // A turned copy that is too large for the banks would go through DRAM, so it is made a piece at a time.
  void write_in_pieces(bool may_fold) {
    const Selection whole = selection_;
    const int across = axis_to_turn_to(whole.reduce.axes.front());
    const int64_t bytes =
        element_count(whole.input.shape) * writer_.result.buffers[whole.input.buffer].element_bytes;
    if (across < 0 || !may_fold || 2 * bytes <= activation_bytes_) return write(may_fold);
    const int64_t size = whole.input.shape[across];
    const int64_t piece = round_up(
        ceil_div(size, std::min(ceil_div(3 * bytes, activation_bytes_), most_pieces)), writer_.lanes);
    for (int64_t first = 0; first < size; first += piece) {
      selection_ = whole;
      for (View* view : {&selection_.input, &selection_.output})
        *view = narrowed(*view, across, first, std::min(piece, size - first));
      write(may_fold);
    }
  }

 private:
  void write(bool may_fold) {
    for (const int axis : selection_.reduce.axes) {
      if (selects_index(selection_.reduce) && input().shape[axis] > longest_) {
        refuse(
            "'{}' takes an index along {} elements, and the limit is {}; cut the model before it with "
            "`outputs`",
            writer_.name, input().shape[axis], longest_);
      }
      const int across = axis_to_turn_to(axis);
      if (may_fold && !selects_index(selection_.reduce)) fold(axis, across >= 0);
      if (across >= 0) pass_on(writer_.placement.new_view(selection_.compared, input().shape, across));
      select_in_stages(axis, across);
    }
    pass_on(selection_.output);
  }

  View& input() { return selection_.input; }

  int axis_to_turn_to(int axis) {
    const int across = selection_.output.contiguous_axis();
    const bool pays = writer_.has_row_operations && input().strides[axis] == 1 && across >= 0 &&
                      input().shape[across] >= fewest_turned_rows;
    // An index is not found in stages, so a tile holds the whole axis for a vector of 16-bit rows.
    const bool fits =
        !selects_index(selection_.reduce) || 2 * input().shape[axis] * writer_.lanes <= activation_bytes_ / 2;
    return pays && fits ? across : -1;
  }

  void pass_on(const View& to) {
    writer_.copy(input(), to, std::exchange(selection_.epilogue, nullptr));
    input() = to;
  }

  void select(int axis, const View& from, const View& to) {
    Kernel kernel = select_kernel(selection_.reduce, axis, longest_, {from, std::nullopt, to}, writer_.lanes);
    if (selection_.epilogue) kernel.epilogue = *std::exchange(selection_.epilogue, nullptr);
    writer_.add(std::move(kernel));
  }

  void fold(int axis, bool will_turn) {
    const int64_t size = input().shape[axis],
                  shortest_row = will_turn ? std::max(writer_.lanes / 2 + 1, 3) : 3;
    int64_t row = writer_.lanes;
    while (row > 1 && (size % row != 0 || row * (will_turn ? 3 : row) > size)) --row;
    if (input().strides[axis] != 1 || row < shortest_row || size / row > longest_) return;
    Shape shape = input().shape;
    shape[axis] = row;
    const View best = writer_.placement.new_view(selection_.compared, shape, axis);
    shape.insert(shape.begin() + axis, size / row);
    const View rows = reshaped(input(), shape).value();
    shape[axis] = 1;
    select(axis, rows, reshaped(best, shape).value());
    input() = best;
  }

  void select_in_stages(int axis, int across) {
    do {
      Shape shape = input().shape;
      shape[axis] = ceil_div(shape[axis], longest_);
      const bool is_last = axis == selection_.reduce.axes.back() && shape[axis] == 1;
      const View stage = is_last
                             ? selection_.output
                             : writer_.placement.new_view(
                                   selection_.compared, shape,
                                   across >= 0 ? across : writer_.placement.innermost(selection_.compared));
      select(axis, input(), stage);
      input() = stage;
    } while (input().shape[axis] > 1);
  }

  KernelWriter& writer_;
  Selection selection_;
  int64_t longest_, activation_bytes_;
};

}  // namespace

int64_t longest_selection(const Reduce& reduce, const Hardware& hardware) {
  constexpr int64_t longest_indexed = INT16_MAX + 1;
  return selects_index(reduce) ? longest_indexed
                               : std::clamp<int64_t>(hardware.activation_bytes() / 256, 2, 4096);
}

void write_selection(KernelWriter& writer, Selection selection, const Hardware& hardware,
                     const Optimisations& optimisations) {
  SelectionWriter(writer, std::move(selection), hardware).write_in_pieces(optimisations.split_pools);
}

}  // namespace nngen
