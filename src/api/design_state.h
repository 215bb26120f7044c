#pragma once

#include "design/design.h"
#include "io/files.h"
#include "nngen/design.h"

namespace nngen {

struct DesignState {
  // What only the compiler has at hand.
  struct Origin {
    Graph imported;
    BuildRecord record;
    std::string shortfall;
  };

  CompiledDesign compiled;
  std::optional<Origin> origin;
  std::filesystem::path folder;
  std::string manifest;  // As it was in the folder, so that a later build there shows.
  std::string fault;     // Of a parameters.bin that can be run, but is not the design's.
};

// A design's files, kept from any build while this lives. A design in memory gets a temporary folder.
class DesignInUse {
 public:
  DesignInUse(const DesignState& state, const Diagnostics& diagnostics);

  std::filesystem::path verilog_folder();
  Graph imported() const;
  // A design that may only be read is still worth measuring, so a failure is a warning.
  void add_to_report(const char* key, const std::string& measurement) const;

 private:
  const DesignState& state_;
  const Diagnostics& diagnostics_;
  FolderLock lock_;
  std::optional<TemporaryFolder> temporary_;
};

// For FolderLock.
std::function<void()> announce_wait(const Diagnostics& diagnostics);

}  // namespace nngen
