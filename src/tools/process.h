#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nngen {

struct ExternalProgram {
  const char* name;  // Looked up in PATH.
  const char* debian_package;
};

// Either may be empty, and may throw to end the program.
struct ProgramWatchers {
  std::function<void(std::string_view)> on_line;  // Sees each line as it comes.
  std::function<void()> on_wait;                  // Called several times a second.
};

// Runs a program in `folder`, without a shell, and returns its standard output and error, merged.
// Throws InputError if the program is missing, and CheckError,
// with the end of the output, if it fails. The program and all that it started end when this process does.
std::string run_program(const ExternalProgram& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& folder = ".", const ProgramWatchers& watchers = {});

}  // namespace nngen
