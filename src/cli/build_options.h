#pragma once

#include <map>

#include "cli/commands.h"
#include "import/import.h"
#include "lower/compile.h"
#include "quantize/quantize.h"

// From the arguments of `build` to each stage's options. A senseless value is refused.
namespace nngen {

struct AccuracyGoal {
  Precision precision = Precision::int8;
  bool may_widen = false;
  std::optional<double> min_sqnr_db;
};

Board chosen_board(const BuildArguments& arguments);
ImportOptions import_options(const BuildArguments& arguments);
AccuracyGoal accuracy_goal(const BuildArguments& arguments);
CompileOptions compile_options(const BuildArguments& arguments);

// Refuses what any of those would, but for a board that is not given yet.
void check_arguments(const BuildArguments& arguments);

// The options that shape the design, by their names on the command line.
std::map<std::string, std::string> recorded_options(const BuildArguments& arguments);

std::string optimisation_names();  // Those that --disable takes, with commas between.

}  // namespace nngen
