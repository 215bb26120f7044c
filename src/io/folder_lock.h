#pragma once

#include <filesystem>
#include <functional>

#include "io/descriptor.h"

namespace nngen {

// Keeps other processes off a folder until this object goes or the process dies. It makes no file, and does
// nothing where the folder is missing or its file system has no locks.
class FolderLock {
 public:
  static constexpr const char* waiting_notice = "waiting for another command on this folder";
  enum class Use { read, write };  // Readers share a folder; a writer has it alone.

  // Calls `on_wait` if the folder is in use, and then waits for it.
  FolderLock(std::filesystem::path folder, Use use, const std::function<void()>& on_wait = {});
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  const std::filesystem::path& path() const { return path_; }
  static bool is_held(const std::filesystem::path& folder);

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace nngen
