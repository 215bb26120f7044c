#pragma once

#include "design/design.h"
#include "design/evaluation.h"
#include "gen/json_text.h"

// Accuracy in report.json, and what `evaluate` prints.
namespace nngen {

OrderedJson output_entries(const IntegerGraph& graph, const BuildRecord& record);
OrderedJson verdict_entry(const CompiledDesign& design, const BuildRecord& record);
OrderedJson widening_entry(const std::optional<Widening>& widening, std::string_view precision);
OrderedJson evaluation_entry(const EvaluatedFrames& evaluated);

}  // namespace nngen
