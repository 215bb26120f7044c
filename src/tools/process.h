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

// Runs a program in `folder`, without a shell, and returns its standard output and error, merged.
// `on_line` sees each line as it comes. Throws InputError if the program is missing, and CheckError,
// with the end of the output, if it fails. The program and all that it started end when this process does.
std::string run_program(const ExternalProgram& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& folder = ".",
                        const std::function<void(std::string_view)>& on_line = {});

}  // namespace nngen
