#pragma once

#include "design/design.h"
#include "tools/verilog_sources.h"

namespace nngen {

// A self-checking testbench in plain Verilog for any simulator, with the design's sources, a file list and
// the memory images of some frames.
DesignFiles exported_testbench(const CompiledDesign& design, const VerilogSources& sources,
                               const std::vector<CodeFrame>& inputs, const std::vector<CodeFrame>& expected);

}  // namespace nngen
