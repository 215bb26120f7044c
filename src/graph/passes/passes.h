#pragma once

#include "graph/graph.h"

// Each pass takes linear time and keeps the float meaning. What it bypasses stays until remove_dead_nodes.
namespace nngen {

// Also drops unused values, and renumbers the rest.
void remove_dead_nodes(Graph& graph);

// Bypasses data movement that moves nothing. An output stays the result of a node, and of no other port.
void remove_identities(Graph& graph);

// A Reshape of a Reshape, or a Transpose of a Transpose, reads the first one's input.
void merge_views(Graph& graph);

// Arithmetic with a scalar or per-channel constant goes into the weights and bias of the Conv before it.
void fold_into_conv(Graph& graph);

// Zeros concatenated round an image go into the window of the Conv or MaxPool that reads it.
void fold_padding(Graph& graph);

// For each value, the node that makes it, or null. Valid until nodes are added or removed.
std::vector<Node*> find_producers(Graph& graph);

// Notes that `node` now does the work of `absorbed` too. The names keep the model's order.
void absorb_earlier(Node& node, const Node& absorbed);
void absorb_later(Node& node, const Node& absorbed);

}  // namespace nngen
