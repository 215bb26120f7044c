#pragma once

#include <pybind11/pybind11.h>

#include <exception>

#include "nngen/diagnostics.h"

namespace nngen {

// The library's text, with options as keywords. Bytes that are no UTF-8 are replaced.
pybind11::str with_keywords(std::string_view text);

// Calls the `progress` and `warning` methods of `listener`, which must outlive the result. Needs no GIL.
// Ctrl-C, or any exception of the listener, cancels the library's call.
Diagnostics diagnostics_for(pybind11::handle listener);

// Raises the library's exceptions as those of nngen_cpp.errors.
void raise_in_python(std::exception_ptr exception);

}  // namespace nngen
