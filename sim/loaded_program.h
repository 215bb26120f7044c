#pragma once

#include <random>
#include <span>
#include <vector>

#include "graph/integer_graph.h"
#include "lower/program.h"
#include "runtime/c/nngen.h"
#include "sim/memory.h"

namespace nngen {

// A program's regions in the simulated memory. Several programs may share one memory.
class LoadedProgram {
 public:
  LoadedProgram(Memory& memory, const IntegerGraph& graph, const Program& program, uint32_t seed = 0);

  // Writes the inputs' codes. The gaps between them, the temporaries and the outputs get new garbage.
  void set_inputs(const CodeFrame& frame);
  void set_input(size_t index, const CodeTensor& codes);  // For those that set_inputs leaves to host calls.
  CodeTensor output(size_t index) const;
  CodeFrame outputs() const;

  // Temporaries, each output, each input, parameters.
  std::span<const nngen_region> regions() const { return regions_; }

 private:
  void add_region(Memory& memory, nngen_role role, std::string name, const Region& region);
  std::span<uint8_t> bytes_of(size_t region) const;

  const IntegerGraph& graph_;
  const Program& program_;
  std::vector<nngen_region> regions_;
  std::mt19937 random_;
};

}  // namespace nngen
