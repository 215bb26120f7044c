#pragma once

#include <filesystem>

#include "cli/console.h"
#include "design/design.h"

// What `run` and `sim` share: frames in, results out.
namespace nngen {

template <typename Item, typename Function>
auto map_frames(const char* step, const std::vector<Item>& frames, Function function) {
  std::vector<decltype(function(frames[0]))> results;
  results.reserve(frames.size());
  for (const Item& frame : frames) {
    if (step != nullptr) show_progress(step, static_cast<double>(results.size()) / frames.size());
    results.push_back(function(frame));
  }
  return results;
}

// Warns of data that the codes do not suit. Without arguments, gives one seeded synthetic frame.
std::vector<CodeFrame> read_input_codes(const Design& design, const std::vector<std::string>& arguments);

std::filesystem::path result_folder(const std::string& design_folder, const std::string& given);
void write_outputs(const std::filesystem::path& folder, const IntegerGraph& graph,
                   const std::vector<Frame>& outputs);
void write_outputs(const std::filesystem::path& folder, const IntegerGraph& graph,
                   const std::vector<CodeFrame>& outputs);

}  // namespace nngen
