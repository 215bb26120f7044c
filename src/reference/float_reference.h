#pragma once

#include <functional>

#include "graph/graph.h"
#include "graph/host_calls.h"

namespace nngen {

// Sees each input and each computed value, once, as soon as it exists, and may change it.
using FloatObserver = std::function<void(ValueId, FloatTensor&)>;

Frame run_float(const Graph& graph, const Frame& inputs, const FloatObserver& observer = {},
                const std::vector<HostCall>& calls = {}, const CallHandler<Frame>& handler = {});

}  // namespace nngen
