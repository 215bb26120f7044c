#include "base/error.h"
#include "cli/build_model.h"
#include "cli/console.h"
#include "design/install.h"
#include "gen/design_files.h"
#include "gen/summary.h"

namespace nngen {

void build_command(const BuildArguments& arguments) {
  const std::string folder =
      arguments.folder.empty() ? std::filesystem::path(arguments.model).stem().string() : arguments.folder;
  const Build build = build_model(arguments);
  show_progress("writing the design", 0);
  install_design(folder, design_files(build.design, build.imported, build.record));
  print_result(fmt::format("{}\n{}\nWrote the design to {}\n", build_verdict(build.design, build.record),
                           build_tables(build.design), folder));
  check_accuracy_goal(build, arguments);
}

}  // namespace nngen
