#pragma once

#include "design/design.h"
#include "design/evaluation.h"

// What the commands print about accuracy.
namespace nngen {

std::string figure_text(const OutputFigure& figure);  // "31.5 dB", "exact" or "96.0% equal values"

// The line that a ruined design's summary starts with; empty for any other.
std::string ruin_notice(const std::string& design, const Graph& ports, AccuracyGrade grade,
                        const std::vector<OutputFigure>& outputs);

std::string accuracy_summary(const CompiledDesign& design, const BuildRecord& record);
std::string evaluation_summary(const CompiledDesign& design, const EvaluatedFrames& evaluated);

}  // namespace nngen
