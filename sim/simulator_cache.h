#pragma once

#include <filesystem>
#include <string>

#include "nngen/diagnostics.h"
#include "tools/verilog_sources.h"

namespace nngen {

enum class TraceFormat { none, vcd, fst };

// $NNGEN_CACHE_DIR, or else nngen-cpp in $XDG_CACHE_HOME or ~/.cache. It is safe to delete.
std::filesystem::path cache_folder();

// The path of a shared library that holds the Verilated design and the shim. It is compiled unless the
// cache has one made from the same Verilog, shim, flags and Verilator version. The cache then sheds
// the files used longest ago, down to $NNGEN_CACHE_MB.
std::filesystem::path compiled_simulator(const VerilogSources& sources, const std::string& top,
                                         TraceFormat trace, const Progress& progress);

}  // namespace nngen
