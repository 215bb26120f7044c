#include "io/stage_dump.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "io/files.h"

namespace nngen {
namespace {

constexpr std::array stage_files = {"1-imported.txt", "2-simplified.txt", "3-layers.txt", "4-integers.txt",
                                    "5-kernels.txt",  "6-schedule.txt",   "7-tasks.txt",  "8-commands.txt"};

}  // namespace

StageDump::StageDump(std::filesystem::path folder) : folder_(std::move(folder)) {
  if (folder_.empty()) return;
  make_folders(folder_);
  for (const char* file : stage_files) {
    std::error_code error;
    std::filesystem::remove(folder_ / file, error);
    if (error) refuse("cannot replace '{}': {}", (folder_ / file).string(), error.message());
  }
}

void StageDump::write(Stage stage, const std::function<std::string()>& print) const {
  if (!folder_.empty()) write_file(folder_ / stage_files.at(static_cast<size_t>(stage)), print());
}

std::string quoted_name(std::string_view name) { return fmt::format("{:?}", name); }

}  // namespace nngen
