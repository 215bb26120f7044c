#include "tools/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "base/error.h"
#include "io/descriptor.h"

namespace nngen {
namespace {

struct Pipe {
  Descriptor reader, writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

struct Launch {
  std::filesystem::path folder = ".";
  int input = -1, output = -1;  // Descriptors; /dev/null if negative.
  pid_t group = 0;              // A new one if 0.
};

// Returns 0 or an error number.
int spawn(pid_t& child, std::vector<std::string> words, const Launch& launch) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto connect = [&](int source, int stream) {
    source < 0 ? posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
               : posix_spawn_file_actions_adddup2(&actions, source, stream);
  };
  connect(launch.input, STDIN_FILENO);
  connect(launch.output, STDOUT_FILENO);
  connect(launch.output, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

  sigset_t terminate;
  sigemptyset(&terminate);
  sigaddset(&terminate, SIGTERM);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, launch.group);
  posix_spawnattr_setsigdefault(&attributes, &terminate);
  const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// A process group that ends with this object, or with this process however that dies, and needs no signal
// handler: its leader waits for the end of a pipe that only we can write, and then ends its own group.
class TiedProcessGroup {
 public:
  TiedProcessGroup() {
    const int error = spawn(leader_, {"/bin/sh", "-c", "read -r line; kill -s TERM -- -$$"},
                            {"/", lifeline_.reader.number()});
    if (error != 0) throw std::system_error(error, std::generic_category(), "/bin/sh");
  }
  TiedProcessGroup(const TiedProcessGroup&) = delete;
  TiedProcessGroup& operator=(const TiedProcessGroup&) = delete;
  ~TiedProcessGroup() {
    kill(-leader_, SIGTERM);
    lifeline_.writer.close();
    while (waitpid(-leader_, nullptr, 0) > 0 || errno == EINTR) continue;
  }

  pid_t id() const { return leader_; }

 private:
  Pipe lifeline_ = make_pipe();
  pid_t leader_ = 0;
};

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
