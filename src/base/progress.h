#pragma once

#include <functional>
#include <string_view>

namespace nngen {

// Told, now and then, which long step is running and what fraction of it is done. May be empty.
using Progress = std::function<void(std::string_view step, double fraction)>;

}  // namespace nngen
