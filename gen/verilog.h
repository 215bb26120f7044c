#pragma once

#include <map>
#include <string>

#include "hardware/hardware.h"

namespace nngen {

// File name to text: the top module in NAME.v, and every other module X in NAME__X.v.
// No name holds two underscores in a row or ends in one, so IPs of different names share no module or file.
std::map<std::string, std::string> verilog_files(const Hardware& hardware);

}  // namespace nngen
