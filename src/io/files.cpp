#include "io/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/error.h"

namespace nngen {
namespace {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void make_folders(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) refuse("cannot make the folder '{}': {}", folder.string(), error.message());
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const OpenFile file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string bytes;
  std::array<char, 65536> block;
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get())) refuse("cannot read '{}': {}", path.string(), std::strerror(errno));
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  make_folders(path.parent_path());
  OpenFile file(std::fopen(path.c_str(), "wb"), std::fclose);
  const bool written =
      file && (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  if (!written || std::fclose(file.release()) != 0) {
    refuse("cannot write '{}': {}", path.string(), std::strerror(errno));
  }
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(std::filesystem::temp_directory_path()) {}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  make_folders(parent);
  std::string name = std::filesystem::absolute(parent / ".nngen-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    refuse("cannot make a temporary folder in '{}': {}", parent.string(), std::strerror(errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace nngen
