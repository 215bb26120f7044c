#include "tools/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "base/error.h"

namespace nngen {
namespace {

// Returns 0 or an error number.
int spawn(pid_t& child, std::vector<std::string> words, const std::filesystem::path& folder, int output) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

std::string read_to_end(int descriptor, const std::function<void(std::string_view)>& on_line) {
  std::string text;
  std::array<char, 4096> block;
  size_t line = 0;
  while (const ssize_t count = read(descriptor, block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) break;
    text.append(block.data(), count);
    for (size_t end = 0; on_line && (end = text.find('\n', line)) != std::string::npos; line = end + 1) {
      on_line(std::string_view(text).substr(line, end - line));
    }
  }
  return text;
}

// The end of the output, from the start of a line.
std::string_view last_lines(std::string_view text) {
  constexpr size_t most_bytes = 3000;
  return text.size() <= most_bytes ? text : text.substr(text.find('\n', text.size() - most_bytes) + 1);
}

}  // namespace

std::string run_program(const ExternalProgram& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& folder,
                        const std::function<void(std::string_view)>& on_line) {
  std::vector<std::string> words = {program.name};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");

  pid_t child = 0;
  const int error = spawn(child, std::move(words), folder, ends[1]);
  close(ends[1]);
  std::string output = read_to_end(ends[0], on_line);
  close(ends[0]);
  if (error != 0) {
    refuse("cannot start {}: {}. On Debian, install it with: sudo apt install {}", program.name,
           std::strerror(error), program.debian_package);
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0) {
    const std::string how =
        WIFSIGNALED(status) ? fmt::format("was ended by signal {}", WTERMSIG(status)) : "failed";
    throw CheckError(fmt::format("{} {}:\n{}", program.name, how, last_lines(output)));
  }
  return output;
}

}  // namespace nngen
