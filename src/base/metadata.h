#pragma once

#include <map>
#include <string>

namespace nngen {

// What a model's file says of itself, such as its task and the names of its classes.
using Metadata = std::map<std::string, std::string>;

}  // namespace nngen
