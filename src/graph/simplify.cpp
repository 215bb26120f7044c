#include "graph/simplify.h"

#include "graph/passes/passes.h"

namespace nngen {

Graph simplify(Graph graph) {
  // Merged views may cancel, which in turn brings others together.
  for (const auto pass : {remove_identities, merge_views, remove_identities, merge_views, remove_identities,
                          fold_padding, fold_into_conv}) {
    pass(graph);
    remove_dead_nodes(graph);
  }
  return graph;
}

}  // namespace nngen
