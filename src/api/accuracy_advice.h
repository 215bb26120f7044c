#pragma once

#include "api/build_model.h"
#include "api/stage_options.h"

// What a build says when its accuracy is in doubt.
namespace nngen {

// The next thing to try, which is never what this build did.
std::string accuracy_advice(const BuildRecord& record, const AccuracyGoal& goal);

// Empty if the verdict is good.
std::string accuracy_warning(const IntegerGraph& graph, const BuildRecord& record);

// Empty unless an output is below the SQNR that was asked for.
std::string accuracy_shortfall(const Build& build, const Options& options);

}  // namespace nngen
