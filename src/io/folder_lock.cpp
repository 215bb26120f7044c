#include "io/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace nngen {
namespace {

int open_folder(const std::filesystem::path& folder) {
  return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool lock_would_wait(const Descriptor& folder, int kind) {
  return flock(folder.number(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace

FolderLock::FolderLock(std::filesystem::path folder, Use use, const std::function<void()>& on_wait)
    : path_(std::move(folder)), descriptor_(open_folder(path_)) {
  const int kind = use == Use::write ? LOCK_EX : LOCK_SH;
  if (!lock_would_wait(descriptor_, kind)) return;
  do {
    if (on_wait) on_wait();  // Again after a signal, which the caller may answer by throwing.
  } while (flock(descriptor_.number(), kind) != 0 && errno == EINTR);
}

bool FolderLock::is_held(const std::filesystem::path& folder) {
  return lock_would_wait(Descriptor(open_folder(folder)), LOCK_EX);
}

}  // namespace nngen
