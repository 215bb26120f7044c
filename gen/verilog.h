#pragma once

#include <map>
#include <string>

#include "hardware/hardware.h"

namespace nngen {

// File name to text: the top module in NAME.v, and every other module X in NAME_X.v.
std::map<std::string, std::string> verilog_files(const Hardware& hardware);

}  // namespace nngen
