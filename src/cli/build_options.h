#pragma once

#include <map>

#include "cli/commands.h"
#include "import/import.h"
#include "lower/compile.h"
#include "quantize/quantize.h"

// From the arguments of `build` to each stage's options. A senseless value is refused.
namespace nngen {

Board chosen_board(const BuildArguments& arguments);
ImportOptions import_options(const BuildArguments& arguments);
Precision chosen_precision(const BuildArguments& arguments);
CompileOptions compile_options(const BuildArguments& arguments);

// The options that shape the design, by their names on the command line.
std::map<std::string, std::string> recorded_options(const BuildArguments& arguments);

std::string optimisation_names();  // Those that --disable takes, with commas between.

}  // namespace nngen
