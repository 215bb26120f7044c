#pragma once

#include <string_view>

#include "nngen/diagnostics.h"

// Results go to standard output; progress, warnings and errors to standard error.
namespace nngen {

void print_result(std::string_view text);
void print_verdict(std::string_view text);  // Whole lines, of which the first stands out on a terminal.
void print_warning(std::string_view message);
void print_error(std::string_view message);

// A bar on a terminal. Elsewhere, a line when a label is new and at most one more every ten seconds.
void show_progress(std::string_view label, double fraction);

}  // namespace nngen
