// The commands that show what is built into the tool: boards and example.
#include <fmt/core.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "examples/examples.h"
#include "gen/text_table.h"
#include "hardware/board.h"
#include "io/files.h"

namespace nngen {

void boards_command() {
  TextRows rows = {{"name", "part", "DSP", "BRAM36", "URAM", "LUT", "MHz", "description"}};
  for (const Board& board : built_in_boards()) {
    rows.push_back({board.name, board.part, with_commas(board.capacity.dsp),
                    fmt::format("{}", board.capacity.bram36), with_commas(board.capacity.uram),
                    with_commas(board.capacity.lut), fmt::format("{}", board.clock_mhz), board.description});
  }
  print_result(text_table("llrrrrrl", rows));
}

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
