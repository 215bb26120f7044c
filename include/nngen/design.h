#pragma once

#include <memory>
#include <optional>

#include "nngen/data.h"
#include "nngen/diagnostics.h"

namespace nngen {

struct PortDescription {
  std::string name;
  Shape shape;  // A size of -1 depends on the data.
  ElementType type;
};

struct RunOptions {
  bool in_float = false;         // Runs the model as it was imported, and not the integer reference.
  std::filesystem::path output;  // A folder to stream the outputs to, in place of memory.
  bool dump = false;             // Also writes every computed tensor there.
  HostAccess host;
};

struct Results {
  Outputs outputs;                   // Unless they went to a folder.
  std::vector<std::string> written;  // Each file's path, with a word on it.
  // For each input that was given pictures: the file of each row.
  std::map<std::string, std::vector<std::filesystem::path>> pictures;
  // For each output whose shape depends on the data: that of each frame. Frames that cannot be concatenated
  // along axis 0 are flattened first.
  std::map<std::string, std::vector<Shape>> shapes;
};

struct Evaluation {
  std::string json, summary;
};

struct SimulationOptions {
  std::filesystem::path output;  // A folder for the outputs and sim.json.
  std::optional<uint32_t> stall_seed;
  std::filesystem::path trace, testbench;  // A waveform file, and a folder for another simulator.
  HostAccess host;
};

struct Simulation : Results {
  std::vector<int64_t> cycles;  // For each frame.
  int64_t mismatches = 0;       // Output codes that are not the integer reference's.
  std::string json, summary;
  std::string failure;  // Empty if the hardware was right.
};

struct SynthesisOptions {
  bool timing = false;  // Also adds up cell delays, in a second synthesis.
};

struct SynthesisCount {
  std::string json, summary;
  std::string failure;  // Empty if the part can hold the design, and its fast clock keeps the rules.
};

struct DesignState;

// A network compiled for a board, in memory or in a design folder. Copies are cheap.
class Design {
 public:
  explicit Design(std::shared_ptr<const DesignState> state) : state_(std::move(state)) {}
  static Design load(const std::filesystem::path& folder, const Diagnostics& diagnostics = {});

  // From then on, the design works on that folder's files as they are, and adds what it measures to their
  // report. Only a design that was compiled, and not loaded, can be written.
  void write(const std::filesystem::path& folder, const Diagnostics& diagnostics = {});
  const std::filesystem::path& folder() const;  // Empty until it has one.

  std::vector<PortDescription> inputs() const;
  std::vector<PortDescription> outputs() const;

  std::string report() const;       // report.json
  std::string report_page() const;  // report.html
  std::string verdict() const;      // Resources, speed and accuracy; empty for a loaded design.
  std::string tables() const;       // The schedule, the RAMs, the register map and the memory map.
  std::string shortfall() const;    // Empty unless an output is below `min_sqnr`.
  std::string commands(const Diagnostics& diagnostics = {}) const;

  Results run(const Data& data, const RunOptions& options = {}, const Diagnostics& diagnostics = {}) const;
  // Compares the integer reference with the float model. Without `labels`, they come from class subfolders.
  Evaluation evaluate(const Data& data, const std::optional<Feed>& labels = {},
                      const Diagnostics& diagnostics = {}, const HostAccess& host = {}) const;
  // Runs the Verilog in Verilator. Without data, on one seeded synthetic frame.
  Simulation simulate(const Data& data = {}, const SimulationOptions& options = {},
                      const Diagnostics& diagnostics = {}) const;
  // Counts resources with Yosys.
  SynthesisCount synthesize(const Diagnostics& diagnostics = {}, const SynthesisOptions& options = {}) const;

 private:
  std::shared_ptr<const DesignState> state_;
};

}  // namespace nngen
