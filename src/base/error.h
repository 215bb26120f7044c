#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace nngen {

// The user's input was refused (exit status 2). The message names the cause and the way out.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A check on a design failed (exit status 1): a mismatch, a protocol error, a hang.
struct CheckError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

// Guards the tool's own invariants: a failure is our fault, never the user's.
inline void ensure(bool condition, const char* invariant) {
  if (!condition) throw std::logic_error(invariant);
}

}  // namespace nngen
