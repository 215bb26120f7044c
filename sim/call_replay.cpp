#include "sim/call_replay.h"

#include "base/error.h"

namespace nngen {

void CallReplay::answer(uint32_t opcode) {
  if (answered_ == graph_.calls.size() || graph_.calls[answered_].opcode != opcode)
    throw CheckError(fmt::format("the accelerator called the host with the opcode {} out of turn", opcode));
  const HostCall& call = graph_.calls[answered_++];
  for (const int output : call.reads) read_.try_emplace(output, loaded_.output(output));
  for (const int input : call.writes) loaded_.set_input(input, inputs_[input]);
}

void CallReplay::check_end() const {
  if (answered_ < graph_.calls.size())
    throw CheckError(
        fmt::format("the frame ended after {} of its {} calls to the host", answered_, graph_.calls.size()));
  for (const auto& [output, codes] : read_) {
    if (loaded_.output(output) != codes)
      throw CheckError(
          fmt::format("the accelerator wrote '{}' after the host had read it", graph_.outputs[output].name));
  }
}

}  // namespace nngen
