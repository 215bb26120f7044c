#include "api/design_state.h"

#include "base/error.h"
#include "design/folder.h"
#include "gen/ipxact.h"
#include "gen/report_page.h"

namespace nngen {

std::function<void()> announce_wait(const Diagnostics& diagnostics) {
  return [&diagnostics] { diagnostics.report(FolderLock::waiting_notice); };
}

DesignInUse::DesignInUse(const DesignState& state, const Diagnostics& diagnostics)
    : state_(state),
      diagnostics_(diagnostics),
      lock_(state.folder, FolderLock::Use::read, announce_wait(diagnostics)) {
  if (!state.folder.empty() && read_file(state.folder / design_path::manifest) != state.manifest)
    refuse("'{}' has been built again since this design was read; load it again", state.folder.string());
}

std::filesystem::path DesignInUse::verilog_folder() {
  if (state_.folder.empty() && !temporary_) {
    temporary_.emplace();
    for (const auto& [path, text] : ip_package(state_.compiled.hardware))
      write_file(temporary_->path() / "ip" / path, text);
  }
  return (temporary_ ? temporary_->path() : state_.folder) / design_path::verilog;
}

Graph DesignInUse::imported() const {
  return state_.origin ? state_.origin->imported : load_float_graph(state_.folder, state_.compiled);
}

void DesignInUse::add_to_report(const char* key, const std::string& measurement) const {
  const std::filesystem::path& folder = state_.folder;
  if (folder.empty()) return;
  try {
    const TemporaryFolder staging(folder);
    for (const auto& [path, text] :
         report_files_with(read_file(folder / design_path::report), key, measurement)) {
      write_file(staging.path() / path, text);
      std::filesystem::rename(staging.path() / path, folder / path);
    }
  } catch (const InputError& error) {
    diagnostics_.warn(fmt::format("the report is left without these figures: {}", error.what()));
  }
}

}  // namespace nngen
