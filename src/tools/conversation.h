#pragma once

#include <optional>
#include <string_view>

#include "tools/spawn.h"

namespace nngen {

// A program that answers messages on a socket, which is its standard input. Each message follows its length,
// in eight bytes. The program ends with this object.
class Conversation {
 public:
  // Its standard output and error go to the file `log`.
  Conversation(const std::vector<std::string>& words, const std::filesystem::path& log);

  // Nothing if the program could not be started, or has ended.
  std::optional<std::string> exchange(std::string_view request) const;

 private:
  Pipe sockets_;  // We keep the reader, which writes too.
  TiedProcessGroup group_;
};

}  // namespace nngen
