#include "nngen/design.h"

#include <fmt/format.h>

#include "api/design_state.h"
#include "base/error.h"
#include "design/folder.h"
#include "design/install.h"
#include "gen/command_listing.h"
#include "gen/design_files.h"
#include "gen/report.h"
#include "gen/report_page.h"
#include "gen/summary.h"

namespace nngen {
namespace {

std::vector<PortDescription> describe_ports(const Graph& model, std::vector<Port> Graph::*side) {
  std::vector<PortDescription> descriptions;
  for (const Port& port : model.*side)
    descriptions.push_back({port.name, model.shape(port.value), port.type});
  return descriptions;
}

std::string report_file(const DesignState& state, const char* path) {
  if (state.folder.empty()) return report_files(report_json(state.compiled, state.origin->record)).at(path);
  const Diagnostics silent;
  const DesignInUse in_use(state, silent);
  return read_file(state.folder / path);
}

}  // namespace

Design Design::load(const std::filesystem::path& folder, const Diagnostics& diagnostics) {
  const FolderLock lock(folder, FolderLock::Use::read, announce_wait(diagnostics));
  auto [compiled, fault] = examine_design(folder);
  return Design(
      std::make_shared<DesignState>(DesignState{.compiled = std::move(compiled),
                                                .folder = folder,
                                                .manifest = read_file(folder / design_path::manifest),
                                                .fault = std::move(fault)}));
}

void Design::write(const std::filesystem::path& folder, const Diagnostics& diagnostics) {
  if (!state_->origin) refuse("a design that was loaded cannot be written; copy its folder");
  diagnostics.report("writing the design");
  const DesignFiles files = design_files(state_->compiled, state_->origin->imported, state_->origin->record);
  const FolderLock lock = lock_for_install(folder, announce_wait(diagnostics));
  const auto install = [&] {
    const KeptCopies kept = install_design(lock, files);
    if (kept.files.empty()) return;
    diagnostics.warn(fmt::format("replaced files that may hold your edits, and kept copies in '{}': {}",
                                 kept.folder.string(), fmt::join(kept.files, ", ")));
  };
  diagnostics.uninterrupted ? diagnostics.uninterrupted(install) : install();
  const auto written = std::make_shared<DesignState>(*state_);
  written->folder = folder;
  written->manifest = files.at(design_path::manifest);
  state_ = written;
}

const std::filesystem::path& Design::folder() const { return state_->folder; }

std::vector<PortDescription> Design::inputs() const {
  return describe_ports(state_->compiled.model(), &Graph::inputs);
}

std::vector<PortDescription> Design::outputs() const {
  return describe_ports(state_->compiled.model(), &Graph::outputs);
}

std::string Design::report() const { return report_file(*state_, design_path::report); }
std::string Design::report_page() const { return report_file(*state_, design_path::report_page); }

std::string Design::verdict() const {
  return state_->origin ? build_verdict(state_->compiled, state_->origin->record) : "";
}

std::string Design::tables() const { return build_tables(state_->compiled); }
std::string Design::shortfall() const { return state_->origin ? state_->origin->shortfall : ""; }

std::string Design::commands(const Diagnostics& diagnostics) const {
  if (!state_->fault.empty()) diagnostics.warn(state_->fault);
  return command_listing(state_->compiled.program);
}

}  // namespace nngen
