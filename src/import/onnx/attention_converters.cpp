// Attention and RotaryEmbedding. Both work on (batch, heads, positions, head size).
#include <cmath>

#include "graph/shape_rules.h"
#include "import/composites.h"
#include "import/gather.h"
#include "import/logic.h"
#include "import/numbering.h"
#include "import/onnx/call.h"

namespace nngen::onnx_import {
namespace {

const std::vector<int> swap_heads_and_positions{0, 2, 1, 3};

Operand by_head(Call& call, const Operand& x, const std::string& attribute) {
  const int64_t heads = call.integer(attribute, 0);
  if (x.rank() == 4) return x;
  if (x.rank() != 3 || heads < 1 || x.shape[2] % heads != 0)
    refuse("an operand of {} does not make the {} heads of '{}'", shape_text(x.shape), heads, attribute);
  return call.builder.transpose(call.builder.reshape(x, {x.shape[0], x.shape[1], heads, x.shape[2] / heads}),
                                swap_heads_and_positions);
}

Operand shaped_like(GraphBuilder& builder, const Operand& x, const Operand& given) {
  if (given.rank() == 4) return x;
  return builder.reshape(builder.transpose(x, swap_heads_and_positions),
                         {x.shape[0], x.shape[2], x.shape[1] * x.shape[3]});
}

Operand after_past(Call& call, size_t past_input, const Operand& x) {
  const Operand* past = call.optional_input(past_input);
  return past ? call.builder.concat({*past, x}, 2) : x;
}

Operand for_each_query_head(GraphBuilder& builder, const Operand& x, int64_t heads) {
  if (x.shape[1] < 1 || heads % x.shape[1] != 0)
    refuse("{} heads of queries cannot share {} of keys", heads, x.shape[1]);
  return heads == x.shape[1] ? x : repeat_elements(builder, x, {1, heads / x.shape[1], 1, 1});
}

Operand with_masks(Call& call, Operand scores, int64_t past_length) {
  GraphBuilder& builder = call.builder;
  const Shape shape = scores.shape;
  const auto hide = [&](const Operand& hidden) {
    scores = builder.add(scores, additive_mask(builder, hidden, -INFINITY));
  };
  if (const Operand* given = call.optional_input(3)) {
    Operand mask = builder.with_rank(*given, 4);
    if (is_integer_type(mask.type)) mask = additive_mask(builder, logical_not(builder, mask), -INFINITY);
    if (const int64_t missing = shape[3] - mask.shape[3];
        missing > 0 && (mask.shape[3] > 1 || call.opset > 23)) {
      const Shape rest{mask.shape[0], mask.shape[1], mask.shape[2], missing};
      mask = builder.concat({mask, builder.expand(Operand::scalar(-INFINITY), rest)}, 3);
    }
    scores = builder.add(scores, mask);
  }
  const bool is_causal = call.flag("is_causal");
  if (is_causal)
    hide(compare(builder, Relation::greater, diagonal_numbers(builder, shape), whole_number(past_length)));
  if (const Operand* lengths = call.optional_input(6)) {
    if (is_causal) refuse("is_causal is not supported together with nonpad_kv_seqlen; give a mask");
    hide(compare(builder, Relation::greater_or_equal, counting(builder, shape[3]),
                 builder.reshape(*lengths, {shape[0], 1, 1, 1})));
  }
  if (scores.shape != shape) refuse("its mask is larger than its scores of {}", shape_text(shape));
  return scores;
}

Results convert_attention(Call& call) {
  GraphBuilder& builder = call.builder;
  call.integer("softmax_precision", 0);  // A least precision, which float32 meets.
  const Operand queries = by_head(call, call.input(0), "q_num_heads"),
                new_keys = by_head(call, call.input(1), "kv_num_heads");
  const Operand keys = after_past(call, 4, new_keys);
  const Operand values = after_past(call, 5, by_head(call, call.input(2), "kv_num_heads"));
  const int64_t heads = queries.shape[1];
  const float scale = call.real("scale", 1 / std::sqrt(static_cast<float>(queries.shape[3])));
  const Operand products = builder.multiply(
      matrix_product(builder, queries, swap_last_axes(builder, for_each_query_head(builder, keys, heads))),
      Operand::scalar(scale));
  Operand capped = products;
  if (const float cap = call.real("softcap", 0); cap > 0) {
    capped = builder.apply(Unary{Unary::Kind::tanh}, {builder.multiply(products, Operand::scalar(1 / cap))});
    capped = builder.multiply(capped, Operand::scalar(cap));
  }
  const Operand scores = with_masks(call, capped, keys.shape[2] - new_keys.shape[2]);
  const Operand shares = builder.apply(Softmax{3}, {scores});
  const Operand result = matrix_product(builder, shares, for_each_query_head(builder, values, heads));
  const std::array stages{products, capped, scores, shares};
  const int64_t shown = call.integer("qk_matmul_output_mode", 0);
  if (shown < 0 || shown >= std::ssize(stages))
    refuse("the attribute qk_matmul_output_mode = {} is not supported", shown);
  return {shaped_like(builder, result, call.input(0)), keys, values, stages[shown]};
}

// Of input 1 or 2, shaped to broadcast over the heads.
Operand angle_table(Call& call, size_t input, int64_t pairs) {
  GraphBuilder& builder = call.builder;
  Operand table = call.input(input);
  if (const Operand* positions = call.optional_input(3)) {
    if (table.rank() != 2 || positions->rank() != 2)
      refuse("with position_ids, they and the caches must have two axes");
    Shape rows = positions->as_integers().data;
    if (std::ranges::any_of(rows, [&](int64_t row) { return row < 0 || row >= table.shape[0]; }))
      refuse("a position lies outside its caches");
    table = builder.reshape(gather_axis(builder, table, 0, rows),
                            {positions->shape[0], positions->shape[1], table.shape[1]});
  }
  if (table.rank() != 3 || table.shape[2] != pairs)
    refuse("a cache of {} does not suit {} pairs", shape_text(table.shape), pairs);
  return builder.reshape(table, {table.shape[0], 1, table.shape[1], pairs});
}

Results convert_rotary_embedding(Call& call) {
  GraphBuilder& builder = call.builder;
  const Operand x = by_head(call, call.input(0), "num_heads");
  const int64_t asked = call.integer("rotary_embedding_dim", 0), turned = asked == 0 ? x.shape[3] : asked,
                pairs = turned / 2;
  if (turned < 2 || turned % 2 != 0 || turned > x.shape[3])
    refuse("it cannot rotate {} of {} elements", turned, x.shape[3]);
  const bool interleaved = call.flag("interleaved");
  const Operand cosines = angle_table(call, 1, pairs), sines = angle_table(call, 2, pairs);
  const auto joined = [&](Operand first, Operand second) {
    if (!interleaved) return builder.concat({first, second}, 3);
    Shape shape = first.shape;
    shape.push_back(1);
    const Operand both = builder.concat({builder.reshape(first, shape), builder.reshape(second, shape)}, 4);
    return builder.reshape(both, {shape[0], shape[1], shape[2], turned});
  };
  const int64_t step = interleaved ? 2 : 1;
  const Operand swapped =
      joined(builder.slice(x, 3, interleaved ? 1 : pairs, pairs, step), builder.slice(x, 3, 0, pairs, step));
  const Operand along = builder.multiply(builder.slice(x, 3, 0, turned), joined(cosines, cosines));
  const Operand across =
      builder.multiply(swapped, joined(builder.multiply(sines, Operand::scalar(-1)), sines));
  Operand result = builder.add(along, across);
  if (turned < x.shape[3])
    result = builder.concat({result, builder.slice(x, 3, turned, x.shape[3] - turned)}, 3);
  return {shaped_like(builder, result, call.input(0))};
}

}  // namespace

Converters attention_converters() {
  return {{"Attention", convert_attention}, {"RotaryEmbedding", convert_rotary_embedding}};
}

}  // namespace nngen::onnx_import
