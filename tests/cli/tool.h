#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>

#include "io/files.h"

namespace nngen {

// Runs the real executable in an empty folder that holds tiny-cnn.onnx.
class Tool : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(run("example tiny-cnn"), 0) << errors; }

  // Takes shell words, and returns the exit status.
  int run(const std::string& arguments) {
    const std::string command =
        "cd '" + folder.path().string() + "' && '" NNGEN_EXECUTABLE "' " + arguments + " >stdout 2>stderr";
    const int status = std::system(command.c_str());
    output = read_file(path("stdout"));
    errors = read_file(path("stderr"));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  int build(const std::string& options = "") {
    return run("build tiny-cnn.onnx --board ultra96 -o design " + options);
  }

  void expect_refused(const std::string& arguments, const std::string& cause) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(errors, ::testing::HasSubstr(cause)) << arguments;
    EXPECT_EQ(output, "") << arguments;
  }

  std::filesystem::path path(const std::string& name) const { return folder.path() / name; }
  nlohmann::json json(const std::string& name) const { return nlohmann::json::parse(read_file(path(name))); }
  std::map<std::string, std::string> contents(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path(name))) {
      if (entry.is_regular_file())
        files[entry.path().lexically_relative(path(name))] = read_file(entry.path());
    }
    return files;
  }

  TemporaryFolder folder;
  std::string output, errors;
};

}  // namespace nngen
