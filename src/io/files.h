#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "io/folder_lock.h"

namespace nngen {

// These throw InputError with the path and the system's reason.
std::string read_file(const std::filesystem::path& path);
void read_in_blocks(const std::filesystem::path& path, const std::function<void(std::string_view)>& take);
// Makes the folders that are missing.
void write_file(const std::filesystem::path& path, std::string_view bytes);
void append_to_file(const std::filesystem::path& path, std::string_view bytes);
void make_folders(const std::filesystem::path& folder);

// A new, empty folder with a unique name. It is removed with its contents when this object goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return lock_.path(); }

  // Removes those in `parent` whose process was killed, unless they changed within `spared`.
  static void remove_leftovers(const std::filesystem::path& parent, std::chrono::seconds spared = {});
  // For a process that is about to die: removes its own, and lets it make no more.
  static void abandon_all();

 private:
  FolderLock lock_;  // Shows that the folder is no leftover.
};

}  // namespace nngen
