#include "design/install.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <set>

#include "base/error.h"
#include "design/folder.h"
#include "io/files.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

// Puts off an interruption until this object goes, so that no folder is left half old and half new.
class DeferredSignals {
 public:
  DeferredSignals() {
    for (size_t i = 0; i < signals.size(); ++i) {
      handlers_[i] = std::signal(signals[i], [](int signal) { pending = signal; });
    }
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() {
    for (size_t i = 0; i < signals.size(); ++i) std::signal(signals[i], handlers_[i]);
    if (pending != 0) std::raise(pending);
  }

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
  static inline volatile std::sig_atomic_t pending = 0;
  std::array<void (*)(int), signals.size()> handlers_{};
};

// A manifest may come from anywhere, so its paths are not trusted to stay in the folder.
bool stays_inside(const fs::path& folder, const fs::path& path) {
  const fs::path parent = fs::weakly_canonical((folder / path).parent_path());
  const fs::path relative = parent.lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != ".." && !fs::is_directory(folder / path);
}

std::set<std::string> earlier_files(const fs::path& folder, const DesignFiles& files) {
  std::set<std::string> earlier;
  if (const auto listed = listed_files(folder)) {
    earlier.insert(listed->begin(), listed->end());
  } else if (fs::exists(folder / design_path::plan)) {
    // A design whose manifest is lost or damaged: building again mends it.
    for (const auto& file : files) earlier.insert(file.first);
  }
  if (!earlier.empty()) earlier.insert(design_path::synthesis);
  return earlier;
}

void check_place_is_free(const fs::path& folder, const fs::path& path, bool is_earlier_file) {
  fs::path parent = folder;
  for (const fs::path& step : path) {
    if (fs::exists(fs::symlink_status(parent)) && !fs::is_directory(parent)) {
      refuse("'{}' is not a folder; move it, or choose another place with -o", parent.string());
    }
    parent /= step;
  }
  const fs::file_status status = fs::symlink_status(folder / path);
  if (fs::is_directory(status) || (fs::exists(status) && !is_earlier_file)) {
    refuse(
        "'{}' is in the way, and is no file of an earlier design; move it, or choose another folder with -o",
        (folder / path).string());
  }
}

}  // namespace

void install_design(const fs::path& folder, const DesignFiles& files) {
  const std::set<std::string> earlier = earlier_files(folder, files);
  for (const auto& file : files) check_place_is_free(folder, file.first, earlier.contains(file.first));

  const DeferredSignals deferred;
  const TemporaryFolder staging(folder);
  for (const auto& [path, bytes] : files) write_file(staging.path() / path, bytes);
  for (const auto& file : files) fs::create_directories((folder / file.first).parent_path());

  for (const std::string& path : earlier) {
    if (!files.contains(path) && stays_inside(folder, path)) fs::remove(folder / path);
  }
  // The manifest goes first: after a power cut it still lists every file, and its checksums show the cut.
  const auto move_in = [&](const std::string& path) { fs::rename(staging.path() / path, folder / path); };
  move_in(design_path::manifest);
  for (const auto& file : files) {
    if (file.first != design_path::manifest) move_in(file.first);
  }
}

}  // namespace nngen
