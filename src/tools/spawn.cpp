#include "tools/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace nngen {

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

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

TiedProcessGroup::TiedProcessGroup() {
  const int error = spawn(leader_, {"/bin/sh", "-c", "read -r line; kill -s TERM -- -$$"},
                          {"/", lifeline_.reader.number()});
  if (error != 0) throw std::system_error(error, std::generic_category(), "/bin/sh");
}

TiedProcessGroup::~TiedProcessGroup() {
  kill(-leader_, SIGTERM);
  lifeline_.writer.close();
  while (waitpid(-leader_, nullptr, 0) > 0 || errno == EINTR) continue;
}

}  // namespace nngen
