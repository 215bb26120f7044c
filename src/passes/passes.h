#pragma once

#include "graph/graph.h"

// Each pass takes linear time and keeps the float meaning. What it bypasses stays until remove_dead_nodes.
namespace nngen {

// Also drops unused values, and renumbers the rest.
void remove_dead_nodes(Graph& graph);

// Bypasses data movement that moves nothing. An output stays the result of a node, and of no other port.
void remove_identities(Graph& graph);

// A Reshape of a Reshape, or a Transpose of a Transpose, reads the first one's input. Beside a Reshape, a
// Transpose that moves only axes of size 1 counts as another.
void merge_views(Graph& graph);

// Of nodes that do the same to the same operands, the first serves the readers of all.
void merge_duplicates(Graph& graph);

// A quantized model's rounding moves above what only passes codes on, to the layer or the input that makes
// them. Where they are rounded already, it goes.
void hoist_rounding(Graph& graph);

// Element-wise work reads what an Expand repeats, and repeats its own result if it must.
void sink_expands(Graph& graph);

// The nodes that spell out a normalisation become one Normalize.
void find_norms(Graph& graph);

// Work on the rows that a dense layer makes is done in that Conv's own layout, where its epilogue can take it
// and channels lie along axis 1. So is a norm over the last axis.
void stay_in_dense_layout(Graph& graph);

// Work on a MatMul's matrices is done in its own three axes.
void stay_in_matrix_layout(Graph& graph);

// A norm takes the factors behind it, and the Convs that read it take the offsets.
void fold_round_norms(Graph& graph);

// A Conv whose channels are sliced into the operands of MatMuls becomes one for each, with a scale of its
// own.
void split_projections(Graph& graph);

// A product with a Softmax's transposed shares is turned, so that they are its first operand.
void put_shares_first(Graph& graph);

// Moves Transposes past the operators that work in any order of axes, so that opposite ones meet and cancel.
void sink_transposes(Graph& graph);

// Element-wise work moves above the views that part it from a layer whose epilogue can do it.
void hoist_above_views(Graph& graph);

// Tensors that are joined only to be sliced apart again stay apart, each with its own scale and width.
void undo_concats(Graph& graph);

// Element-wise work on a Concat of Conv results moves into the parts.
void hoist_above_concats(Graph& graph);

// Of max pools that keep the size of one tensor, each larger one widens the result of the one before.
void chain_pools(Graph& graph);

// A max pool of such a pool needs only every few of its taps.
void thin_pools(Graph& graph);

// Arithmetic with a scalar or per-channel constant goes into the weights and bias of the Conv before it.
void fold_into_conv(Graph& graph);

// Filters of zeros, and channels that only zeros multiply, go where whole vectors of them can.
void drop_zero_channels(Graph& graph);

// Zeros concatenated round an image go into the window of the Conv or MaxPool that reads it.
void fold_padding(Graph& graph);

// A large constant, a large multiple of a tensor, or an input that is added on the way to a Softmax becomes
// that node's mask, so that no tensor has to hold both scores and "minus infinity". Returns whether there was
// one.
bool gather_masks(Graph& graph);

// A Log of a Softmax's shares starts from their logarithms, as 16 bits would round the small ones to zero.
void keep_small_shares(Graph& graph);

// For each value, the node that makes it, or null. Valid until nodes are added or removed.
std::vector<Node*> find_producers(Graph& graph);

bool is_element_wise(const Operator& op);
bool is_binary(const Operator& op, Binary::Kind kind);

// Whether the layer that runs this operator can go on to element-wise work.
bool can_take_element_wise(const Operator& op);

// Which values are read only by element-wise functions of one tensor and constants, as SiLU reads its input.
std::vector<bool> find_function_inputs(const Graph& graph);

// Appends a node that does the work of `original` elsewhere, under its names.
ValueId add_moved_node(Graph& graph, Operator op, std::vector<ValueId> operands, const Node& original);

// Notes that `node` now does the work of `absorbed` too. The names keep the model's order.
void absorb_earlier(Node& node, const Node& absorbed);
void absorb_later(Node& node, const Node& absorbed);

}  // namespace nngen
