#pragma once

#include "design/design.h"
#include "gen/json_text.h"
#include "gen/text_table.h"

// Where a frame's estimated cycles go, how few there could be, and which options would gain.
namespace nngen {

OrderedJson speed_entry(const CompiledDesign& design, const BuildRecord& record);
// For the verdict.
TextRows speed_finding_rows(const CompiledDesign& design);
std::string speed_advice(const CompiledDesign& design, const BuildRecord& record);

}  // namespace nngen
