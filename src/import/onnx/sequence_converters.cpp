// Lists of tensors, which exporters write for unbind, chunk and split. They exist only during import.
#include "import/numbering.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

// Elsewhere a sequence passes for an empty constant, which no graph takes.
Results sequence_of(Call& call, std::vector<Operand> items) {
  call.builder.budget.spend_on_indices(std::ssize(items));
  Operand sequence = Operand::constant(FloatTensor{{0}});
  sequence.items = std::make_shared<const std::vector<Operand>>(std::move(items));
  return {sequence};
}

const std::vector<Operand>& items_of(Call& call) {
  const Operand& sequence = call.input(0);
  if (!sequence.items) refuse("its input is not a sequence");
  return *sequence.items;
}

// Input `index` as a position in a sequence of `size`, up to `last`, which is also the default.
int64_t sequence_position(Call& call, size_t index, int64_t size, int64_t last) {
  const Operand* given = call.optional_input(index);
  const int64_t position = given ? call.builder.reshape(*given, {}).as_integers().data[0] : last;
  if (position < -size || position > last) refuse("a sequence of {} has no position {}", size, position);
  return position < 0 ? position + size : position;
}

Results convert_sequence_construct(Call& call) { return sequence_of(call, call.all_inputs()); }

Results convert_sequence_empty(Call& call) {
  call.integer("dtype", 0);  // Its items bring their type with them.
  return sequence_of(call, {});
}

Results convert_sequence_length(Call& call) { return {whole_number(std::ssize(items_of(call)))}; }

Results convert_sequence_at(Call& call) {
  const std::vector<Operand>& items = items_of(call);
  return {items[sequence_position(call, 1, std::ssize(items), std::ssize(items) - 1)]};
}

Results convert_sequence_insert(Call& call) {
  std::vector<Operand> items = items_of(call);
  items.insert(items.begin() + sequence_position(call, 2, std::ssize(items), std::ssize(items)),
               call.input(1));
  return sequence_of(call, std::move(items));
}

Results convert_sequence_erase(Call& call) {
  std::vector<Operand> items = items_of(call);
  items.erase(items.begin() + sequence_position(call, 1, std::ssize(items), std::ssize(items) - 1));
  return sequence_of(call, std::move(items));
}

Results convert_split_to_sequence(Call& call) {
  const Operand &x = call.input(0), *split = call.optional_input(1);
  const int axis = x.axis(call.integer("axis", 0));
  const bool drops_axis = !call.flag("keepdims", true) && !split, is_listed = split && split->rank() > 0;
  const Shape sizes = split ? split->as_integers().data : Shape{1};
  std::vector<Operand> items;
  for (int64_t start = 0; start < x.shape[axis] || (is_listed && items.size() < sizes.size());) {
    const int64_t rest = x.shape[axis] - start;
    const int64_t size = !is_listed                    ? std::min(sizes[0], rest)
                         : items.size() < sizes.size() ? sizes[items.size()]
                                                       : 0;
    if (size < 1 || size > rest) refuse("its parts must hold elements, and add up to {}", x.shape[axis]);
    const Operand item = call.builder.slice(x, axis, start, size);
    Shape shape = item.shape;
    if (drops_axis) shape.erase(shape.begin() + axis);
    items.push_back(call.builder.reshape(item, shape));
    start += size;
  }
  return sequence_of(call, std::move(items));
}

Results convert_concat_from_sequence(Call& call) {
  std::vector<Operand> items = items_of(call);
  if (items.empty()) refuse("its sequence is empty");
  const bool stacks = call.flag("new_axis");
  const int axis = resolve_axis(call.required<int64_t>("axis"), items[0].rank() + (stacks ? 1 : 0));
  if (!stacks) return {call.builder.concat(items, axis)};
  const Shape plain = items[0].shape;
  Shape shape = plain;
  shape.insert(shape.begin() + axis, 1);
  for (Operand& item : items) {
    if (item.shape != plain) refuse("cannot stack {} and {}", shape_text(plain), shape_text(item.shape));
    item = call.builder.reshape(item, shape);
  }
  return {call.builder.concat(items, axis)};
}

}  // namespace

Converters sequence_converters() {
  return {
      {"ConcatFromSequence", convert_concat_from_sequence},
      {"SequenceAt", convert_sequence_at},
      {"SequenceConstruct", convert_sequence_construct},
      {"SequenceEmpty", convert_sequence_empty},
      {"SequenceErase", convert_sequence_erase},
      {"SequenceInsert", convert_sequence_insert},
      {"SequenceLength", convert_sequence_length},
      {"SplitToSequence", convert_split_to_sequence},
  };
}

}  // namespace nngen::onnx_import
