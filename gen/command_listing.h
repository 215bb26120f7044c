#pragma once

#include "lower/program.h"

namespace nngen {

// The commands of a parameter image as text, by layer. Fields have their names in the Verilog; zeros are left
// out.
std::string command_listing(const Program& program);

}  // namespace nngen
