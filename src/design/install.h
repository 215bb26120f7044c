#pragma once

#include <filesystem>

#include "design/design.h"
#include "io/folder_lock.h"

namespace nngen {

// Makes the folder if it is missing, and waits until no other command uses it.
FolderLock lock_for_install(const std::filesystem::path& folder, const std::function<void()>& on_wait = {});

// Replaced files that the user has edited, or may have.
struct KeptCopies {
  std::filesystem::path folder;
  std::vector<std::string> files;
};

// Replaces the design in a folder. Refuses to replace a file that the tool did not write. If the process is
// killed, the folder holds one whole design, or else no manifest and files of one design alone.
KeptCopies install_design(const FolderLock& lock, const DesignFiles& files);

}  // namespace nngen
