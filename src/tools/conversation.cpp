#include "tools/conversation.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cstring>
#include <system_error>

#include "io/files.h"

namespace nngen {
namespace {

// Unlike a pipe, a socket can be written without a signal when its reader is gone.
Pipe make_sockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// Repeats `send` or `recv` until all has moved. False at the end of the stream.
template <typename Move, typename Byte>
bool move_whole(Move move, const Descriptor& socket, Byte* data, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t count = move(socket.number(), data + done, bytes - done, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

}  // namespace

Conversation::Conversation(const std::vector<std::string>& words, const std::filesystem::path& log)
    : sockets_(make_sockets()) {
  write_file(log, "");
  const Descriptor output(open(log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  pid_t child = 0;
  if (const int error = spawn(child, words, {".", sockets_.writer.number(), output.number(), group_.id()}))
    append_to_file(log, std::strerror(error));
  sockets_.writer.close();
}

std::optional<std::string> Conversation::exchange(std::string_view request) const {
  const Descriptor& socket = sockets_.reader;
  uint64_t length = request.size();
  auto* length_bytes = reinterpret_cast<char*>(&length);
  if (!move_whole(send, socket, length_bytes, sizeof length) ||
      !move_whole(send, socket, request.data(), length) ||
      !move_whole(recv, socket, length_bytes, sizeof length))
    return std::nullopt;
  std::string answer(length, 0);
  return move_whole(recv, socket, answer.data(), length) ? std::optional(std::move(answer)) : std::nullopt;
}

}  // namespace nngen
