#include "tools/process.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "tools/spawn.h"

namespace nngen {
namespace {

void wait_for_output(int descriptor, const std::function<void()>& on_wait) {
  constexpr int interval_ms = 100;
  if (!on_wait) return;
  pollfd request{descriptor, POLLIN};
  do {
    on_wait();
  } while (poll(&request, 1, interval_ms) == 0);
}

std::string read_to_end(int descriptor, const ProgramWatchers& watchers) {
  const auto& [on_line, on_wait] = watchers;
  std::string text;
  std::array<char, 4096> block;
  size_t line = 0;
  while (true) {
    wait_for_output(descriptor, on_wait);
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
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
                        const std::filesystem::path& folder, const ProgramWatchers& watchers) {
  std::vector<std::string> words = {program.name};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const TiedProcessGroup group;
  Pipe pipe = make_pipe();
  pid_t child = 0;
  const int error =
      spawn(child, std::move(words), {.folder = folder, .output = pipe.writer.number(), .group = group.id()});
  pipe.writer.close();
  std::string output = read_to_end(pipe.reader.number(), watchers);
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
