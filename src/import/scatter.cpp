#include "import/scatter.h"

#include <algorithm>
#include <span>

#include "import/gather.h"

namespace nngen {
namespace {

// `written` marks the places among the axes from `axis` on. `values` (all earlier axes, written places, the
// rest of a row) holds what goes there. Neighbours with the same marks stay in one view.
Operand splice_in(GraphBuilder& builder, const Operand& data, int axis, std::span<const char> written,
                  const Operand& values) {
  if (values.shape[1] == std::ssize(written)) return builder.reshape(values, data.shape);
  const int64_t size = data.shape[axis], stride = std::ssize(written) / size;
  const auto marks_at = [&](int64_t index) { return written.subspan(index * stride, stride); };
  std::vector<Operand> parts;
  for (int64_t start = 0, used = 0; start < size;) {
    int64_t length = 1;
    while (start + length < size && std::ranges::equal(marks_at(start), marks_at(start + length))) ++length;
    const int64_t count = std::ranges::count(marks_at(start), 1);
    Operand part = builder.slice(data, axis, start, length);
    if (count > 0) {
      const Operand share = builder.reshape(builder.slice(values, 1, used, length * count),
                                            {values.shape[0] * length, count, values.shape[2]});
      part = splice_in(builder, part, axis + 1, marks_at(start), share);
    }
    parts.push_back(part);
    start += length;
    used += length * count;
  }
  return builder.concat(parts, axis);
}

template <typename Element>
Tensor<Element> with_rows(Tensor<Element> data, const Shape& places, const Tensor<Element>& rows) {
  const int64_t length = rows.shape[1];
  for (int64_t i = 0; i < std::ssize(places); ++i)
    std::copy_n(rows.data.begin() + i * length, length, data.data.begin() + places[i] * length);
  return data;
}

// The places rise, and `rows` has one for each.
Operand replace_rows(GraphBuilder& builder, const Operand& data, const Shape& places, const Operand& rows) {
  if (data.integers && rows.integers)
    return Operand::constant(with_rows(*data.integers, places, *rows.integers), data.type);
  if (data.is_constant() && rows.is_constant())
    return Operand::constant(with_rows(*data.as_reals(), places, *rows.as_reals()), data.type);
  std::vector<char> written(element_count(data.shape) / rows.shape[1]);
  for (const int64_t place : places) written[place] = 1;
  return splice_in(builder, data, 0, written, builder.with_rank(rows, 3));
}

}  // namespace

Operand scatter_rows(GraphBuilder& builder, const Operand& data, int depth, const Shape& places,
                     const Operand& updates, std::optional<Binary::Kind> joining) {
  if (element_count(updates.shape) == 0) return data;
  const int64_t length = element_count({data.shape.begin() + depth, data.shape.end()}),
                count = element_count(data.shape) / length;
  builder.budget.spend_on_indices(std::ssize(places));
  Shape order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int64_t update) { return places[update]; });

  // Updates of one place take a round each, or else the last of them wins.
  std::vector<Shape> rounds;
  for (size_t i = 0, earlier = 0; i < order.size(); ++i) {
    const bool recurs = i + 1 < order.size() && places[order[i + 1]] == places[order[i]];
    if (recurs && !joining) continue;
    if (earlier == rounds.size()) rounds.emplace_back();
    rounds[earlier].push_back(order[i]);
    earlier = recurs ? earlier + 1 : 0;
  }
  const Operand all_rows = builder.reshape(updates, {std::ssize(places), length});
  Operand result = data;
  for (const Shape& chosen : rounds) {
    builder.budget.spend(result.is_constant() ? count * length : count);
    Shape targets;
    for (const int64_t update : chosen) targets.push_back(places[update]);
    Operand rows = gather_axis(builder, all_rows, 0, chosen);
    if (joining)
      rows = builder.binary(*joining,
                            gather_axis(builder, builder.reshape(result, {count, length}), 0, targets), rows);
    result = replace_rows(builder, result, targets, rows);
  }
  return result;
}

}  // namespace nngen
