#include "passes/simplify.h"

#include "passes/passes.h"

namespace nngen {
namespace {

void run_passes(Graph& graph, std::initializer_list<void (*)(Graph&)> passes) {
  for (const auto pass : passes) {
    pass(graph);
    remove_dead_nodes(graph);
  }
}

// Merged views may cancel, which in turn brings others together.
void tidy_views(Graph& graph) {
  run_passes(graph, {remove_identities, merge_views, remove_identities, merge_views, remove_identities});
}

}  // namespace

Graph simplify(Graph graph) {
  run_passes(graph, {tidy_views, keep_small_shares, sink_expands, merge_duplicates, find_norms,
                     hoist_rounding, tidy_views});
  run_passes(graph, {stay_in_dense_layout, stay_in_matrix_layout, tidy_views, fold_into_conv,
                     fold_round_norms, split_projections, put_shares_first, tidy_views});
  run_passes(graph, {sink_transposes, undo_concats, tidy_views, fold_padding, hoist_above_views, tidy_views,
                     hoist_above_concats, hoist_above_views, tidy_views, fold_into_conv, merge_duplicates,
                     drop_zero_channels, chain_pools, thin_pools});
  return graph;
}

}  // namespace nngen
