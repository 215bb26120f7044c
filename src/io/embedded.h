#pragma once

#include <map>
#include <string_view>

namespace nngen {

using EmbeddedFiles = std::map<std::string_view, std::string_view>;

// Boards, templates, drivers and the simulator shim, by their path in the source tree.
const EmbeddedFiles& embedded_files();

}  // namespace nngen
