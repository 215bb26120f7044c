#pragma once

#include "cli/commands.h"

namespace CLI {
class App;
}

namespace nngen {

// Gives each option that the command line left out its value from the file `arguments.config`, and reads the
// overrides for single nodes. A relative path in the file starts at the file's folder.
void apply_config_file(CLI::App& command, BuildArguments& arguments);

}  // namespace nngen
