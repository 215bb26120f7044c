#pragma once

#include "api/build_model.h"

namespace nngen {

// A stored design with its codes and its logic, scheduled again for `options.clock`. Refuses any other
// option.
Build reclocked(const std::filesystem::path& folder, const Options& options, const Diagnostics& diagnostics);

}  // namespace nngen
