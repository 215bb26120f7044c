#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "nngen/error.h"

namespace nngen {

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

// Guards the tool's own invariants: a failure is our fault, never the user's.
inline void ensure(bool condition, const char* invariant) {
  if (!condition) throw std::logic_error(invariant);
}

}  // namespace nngen
