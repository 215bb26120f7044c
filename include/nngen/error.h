#pragma once

#include <stdexcept>

namespace nngen {

// A message may name options: see spell_options in nngen/options.h.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The caller's input was refused. The message names the cause and the way out.
struct InputError : Error {
  using Error::Error;
};

// A check on a design failed: a protocol error, a hang, a fault in another program.
struct CheckError : Error {
  using Error::Error;
};

}  // namespace nngen
