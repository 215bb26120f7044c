#pragma once

#include "design/design.h"
#include "gen/json_text.h"

// What runs on the host, why, and the bytes that cross.
namespace nngen {

OrderedJson host_report_entries(const CompiledDesign& design);
std::string host_summary(const CompiledDesign& design);     // A few lines a part; empty without any.
std::string host_node_table(const CompiledDesign& design);  // A line a node; likewise.

}  // namespace nngen
