// The commands that show what is built into the tool: boards and example.
#include <fmt/core.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "examples/examples.h"
#include "io/files.h"

namespace nngen {

void boards_command() { print_result(boards_table()); }

void example_command(const std::string& name, const std::string& file) {
  const std::string model = example_onnx(name);
  const std::string path = file.empty() ? name + ".onnx" : file;
  // The default name may well be that of the user's own, trained model.
  if (file.empty() && std::filesystem::exists(path) && read_file(path) != model) {
    refuse("'{}' exists and is another model; name a file with -o", path);
  }
  write_file(path, model);
  print_result(
      fmt::format("Wrote {}; its weights are seeded and untrained, so its outputs mean nothing\n", path));
}

}  // namespace nngen
