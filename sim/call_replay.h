#pragma once

#include <map>

#include "sim/loaded_program.h"

namespace nngen {

// Answers a frame's calls to the host with inputs that are known beforehand. Each reaches the memory only at
// its call, and each output must be final when the host reads it. Throws CheckError otherwise.
class CallReplay {
 public:
  CallReplay(const IntegerGraph& graph, LoadedProgram& loaded, const CodeFrame& inputs)
      : graph_(graph), loaded_(loaded), inputs_(inputs) {}

  void answer(uint32_t opcode);
  void check_end() const;

 private:
  const IntegerGraph& graph_;
  LoadedProgram& loaded_;
  const CodeFrame& inputs_;
  size_t answered_ = 0;
  std::map<int, CodeTensor> read_;
};

}  // namespace nngen
