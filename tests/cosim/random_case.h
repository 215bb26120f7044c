#pragma once

#include <functional>

#include "gen/verilog.h"
#include "io/files.h"
#include "lower/program.h"

namespace nngen::testing {

// Runs random graphs on one piece of hardware. A seed decides everything: precisions, switches and bus
// stalls.
class RandomBench {
 public:
  using Sources = std::map<std::string, std::string>;

  explicit RandomBench(const Hardware& hardware) : RandomBench(hardware, verilog_files(hardware)) {}
  RandomBench(Hardware hardware, const Sources& sources);

  // What went wrong between the Verilog and the integer reference; empty if nothing did.
  std::string failure(const Graph& graph, uint32_t seed) const;

  std::function<void(Program&)> tamper;

 private:
  Hardware hardware_;
  TemporaryFolder verilog_;
};

// Cuts nodes off both ends for as long as the graph still fails.
Graph shrunk(Graph graph, const std::function<bool(const Graph&)>& fails);

}  // namespace nngen::testing
