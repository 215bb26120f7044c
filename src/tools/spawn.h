#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/descriptor.h"

namespace nngen {

struct Pipe {
  Descriptor reader, writer;
};

Pipe make_pipe();

struct Launch {
  std::filesystem::path folder = ".";
  int input = -1, output = -1;  // Descriptors; /dev/null if negative.
  pid_t group = 0;              // A new one if 0.
};

// Returns 0 or an error number.
int spawn(pid_t& child, std::vector<std::string> words, const Launch& launch);

// A process group that ends with this object, or with this process however that dies, and needs no signal
// handler: its leader waits for the end of a pipe that only we can write, and then ends its own group.
class TiedProcessGroup {
 public:
  TiedProcessGroup();
  TiedProcessGroup(const TiedProcessGroup&) = delete;
  TiedProcessGroup& operator=(const TiedProcessGroup&) = delete;
  ~TiedProcessGroup();

  pid_t id() const { return leader_; }

 private:
  Pipe lifeline_ = make_pipe();
  pid_t leader_ = 0;
};

}  // namespace nngen
