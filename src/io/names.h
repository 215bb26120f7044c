#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nngen {

// The nearest name that is an identifier, and no keyword, in Verilog, VHDL, C, Tcl and XML.
std::string safe_identifier(std::string_view name);

// Each character outside A-Za-z0-9_.- becomes '_'. Names that then collide get _2, _3 and so on.
std::vector<std::string> distinct_file_stems(const std::vector<std::string>& names);

// "; did you mean 'X'?" with the choice that is a slip of the finger away, or nothing.
std::string near_miss(std::string_view typed, const std::vector<std::string>& choices);

// Without control characters, which a terminal would act on.
std::string printable(std::string_view text);

}  // namespace nngen
