#include "io/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <set>

#include "base/error.h"

namespace nngen {
namespace {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::string_view temporary_prefix = ".nngen-", temporary_suffix = "XXXXXX";

void put_bytes(const std::filesystem::path& path, std::string_view bytes, const char* mode) {
  OpenFile file(std::fopen(path.c_str(), mode), std::fclose);
  const bool written =
      file && (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  if (!written || std::fclose(file.release()) != 0) {
    refuse("cannot write '{}': {}", path.string(), std::strerror(errno));
  }
}

struct LiveFolders {
  std::mutex mutex;
  std::set<std::filesystem::path> paths;
};

// Never destroyed, as an interruption may come while the process exits.
LiveFolders& live_folders() {
  static auto* const folders = new LiveFolders;
  return *folders;
}

std::filesystem::path make_unique_folder(const std::filesystem::path& parent) {
  const std::lock_guard guard(live_folders().mutex);
  make_folders(parent);
  std::string name = std::filesystem::absolute(parent / temporary_prefix).string().append(temporary_suffix);
  if (mkdtemp(name.data()) == nullptr) {
    refuse("cannot make a temporary folder in '{}': {}", parent.string(), std::strerror(errno));
  }
  return *live_folders().paths.emplace(name).first;
}

void remove_if_possible(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

}  // namespace

void read_in_blocks(const std::filesystem::path& path, const std::function<void(std::string_view)>& take) {
  const OpenFile file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::array<char, 65536> block;
  while (file && !std::feof(file.get()) && !std::ferror(file.get()))
    take({block.data(), std::fread(block.data(), 1, block.size(), file.get())});
  if (!file || std::ferror(file.get())) refuse("cannot read '{}': {}", path.string(), std::strerror(errno));
}

std::string read_file(const std::filesystem::path& path) {
  std::string bytes;
  std::error_code has_no_size;
  if (const uintmax_t size = std::filesystem::file_size(path, has_no_size); !has_no_size) bytes.reserve(size);
  read_in_blocks(path, [&](std::string_view block) { bytes += block; });
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  make_folders(path.parent_path());
  put_bytes(path, bytes, "wb");
}

void append_to_file(const std::filesystem::path& path, std::string_view bytes) {
  put_bytes(path, bytes, "ab");
}

void make_folders(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) refuse("cannot make the folder '{}': {}", folder.string(), error.message());
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(std::filesystem::temp_directory_path()) {}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent)
    : lock_(make_unique_folder(parent), FolderLock::Use::write) {}

TemporaryFolder::~TemporaryFolder() {
  const std::lock_guard guard(live_folders().mutex);
  remove_if_possible(path());
  live_folders().paths.erase(path());
}

void TemporaryFolder::remove_leftovers(const std::filesystem::path& parent, std::chrono::seconds spared) {
  const auto now = std::filesystem::file_time_type::clock::now();
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(temporary_prefix) ||
        name.size() != temporary_prefix.size() + temporary_suffix.size())
      continue;
    // Its own folders are asked for by name, since a file system may have no locks.
    const std::lock_guard guard(live_folders().mutex);
    if (live_folders().paths.contains(std::filesystem::absolute(entry.path()))) continue;
    const bool is_spared = spared.count() > 0 && entry.last_write_time(ignored) > now - spared;
    if (entry.is_directory(ignored) && !is_spared && !FolderLock::is_held(entry)) remove_if_possible(entry);
  }
}

void TemporaryFolder::abandon_all() {
  live_folders().mutex.lock();
  for (const std::filesystem::path& folder : live_folders().paths) remove_if_possible(folder);
}

}  // namespace nngen
