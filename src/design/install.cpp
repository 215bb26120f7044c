#include "design/install.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "design/folder.h"
#include "io/files.h"
#include "io/hash.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

// A manifest may come from anywhere, so its paths are not trusted to stay in the folder.
bool stays_inside(const fs::path& folder, const fs::path& path) {
  if (path.is_absolute() || std::find(path.begin(), path.end(), "..") != path.end()) return false;
  const fs::path parent = fs::weakly_canonical((folder / path).parent_path());
  const fs::path relative = parent.lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != ".." && !fs::is_directory(folder / path);
}

WrittenFiles earlier_files(const fs::path& folder, const DesignFiles& files) {
  WrittenFiles earlier = listed_files(folder);
  bool has_lost_list = earlier.empty() && fs::exists(folder / design_path::plan);
  if (fs::exists(folder / design_path::journal)) {
    try {
      const auto journal = nlohmann::json::parse(read_file(folder / design_path::journal));
      for (auto& [path, checksums] : journal.get<WrittenFiles>()) earlier[path].merge(checksums);
      has_lost_list = false;
    } catch (const nlohmann::json::exception&) {
      has_lost_list = true;
    }
  }
  // Building again mends a design whose list of files is lost or damaged.
  if (has_lost_list) {
    for (const auto& file : files) earlier.try_emplace(file.first);
  }
  if (earlier.empty()) return earlier;
  earlier.try_emplace(design_path::synthesis);
  earlier.try_emplace(design_path::simulation);
  std::erase_if(earlier, [&](const auto& file) {
    return !files.contains(file.first) && !stays_inside(folder, file.first);
  });
  return earlier;
}

void check_is_folder_or_free(const fs::path& path) {
  if (fs::exists(fs::symlink_status(path)) && !fs::is_directory(path))
    refuse("'{}' is not a folder; move it, or choose another place with -o", path.string());
}

void check_place_is_free(const fs::path& folder, const fs::path& path, bool is_earlier_file) {
  fs::path parent = folder;
  for (const fs::path& component : path) {
    check_is_folder_or_free(parent);
    parent /= component;
  }
  const fs::file_status status = fs::symlink_status(folder / path);
  if (fs::is_directory(status) || (fs::exists(status) && !is_earlier_file)) {
    refuse(
        "'{}' is in the way, and is no file of an earlier design; move it, or choose another folder with -o",
        (folder / path).string());
  }
}

bool is_source_file(const std::string& path) {
  using namespace design_path;
  static const std::set<std::string> results = {manifest, parameters,  float_graph, integer_graph, plan,
                                                report,   report_page, synthesis,   simulation};
  return !results.contains(path);
}

// A file without a checksum, as release 0.1.0 left them, counts as edited unless it stays the same.
KeptCopies keep_edited_files(const fs::path& folder, const WrittenFiles& earlier, const DesignFiles& files,
                             const fs::path& staging) {
  KeptCopies kept;
  for (const auto& [path, checksums] : earlier) {
    if (!is_source_file(path) || !fs::is_regular_file(folder / path)) continue;
    const std::string bytes = read_file(folder / path);
    if (checksums.contains(sha256_hex(bytes)) || (files.contains(path) && files.at(path) == bytes)) continue;
    write_file(staging / path, bytes);
    kept.files.push_back(path);
  }
  if (kept.files.empty()) return kept;
  for (int number = 1; kept.folder.empty() || fs::exists(fs::symlink_status(kept.folder)); ++number)
    kept.folder = folder / fmt::format("replaced-{}", number);
  fs::rename(staging, kept.folder);
  return kept;
}

std::string journal_text(WrittenFiles written, const DesignFiles& files) {
  for (const auto& [path, bytes] : files) written[path].insert(is_source_file(path) ? sha256_hex(bytes) : "");
  return nlohmann::json(written).dump();
}

}  // namespace

FolderLock lock_for_install(const fs::path& folder, const std::function<void()>& on_wait) {
  check_is_folder_or_free(folder);
  make_folders(folder);
  return {folder, FolderLock::Use::write, on_wait};
}

KeptCopies install_design(const FolderLock& lock, const DesignFiles& files) {
  const fs::path& folder = lock.path();
  const WrittenFiles earlier = earlier_files(folder, files);
  for (const auto& file : files) check_place_is_free(folder, file.first, earlier.contains(file.first));

  TemporaryFolder::remove_leftovers(folder);
  TemporaryFolder::remove_leftovers((folder / design_path::simulation).parent_path());
  const TemporaryFolder staging(folder);
  for (const auto& [path, bytes] : files) write_file(staging.path() / path, bytes);
  write_file(staging.path() / design_path::journal, journal_text(earlier, files));
  for (const auto& file : files) fs::create_directories((folder / file.first).parent_path());
  KeptCopies kept = keep_edited_files(folder, earlier, files, staging.path() / "replaced");

  // Every reader needs the manifest, so it goes first and comes last. Vivado's script, which needs none, is
  // late in the alphabet and so goes before the Verilog and comes after it.
  const auto move_in = [&](const std::string& path) { fs::rename(staging.path() / path, folder / path); };
  move_in(design_path::journal);
  fs::remove(folder / design_path::manifest);
  for (const auto& file : boost::adaptors::reverse(earlier)) fs::remove(folder / file.first);
  for (const auto& file : files) {
    if (file.first != design_path::manifest) move_in(file.first);
  }
  move_in(design_path::manifest);
  fs::remove(folder / design_path::journal);
  return kept;
}

}  // namespace nngen
