#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace nngen {

// Both throw InputError with the path and the system's reason.
std::string read_file(const std::filesystem::path& path);
// Makes the folders that are missing.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// A new, empty folder with a unique name. It is removed with its contents when this object goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace nngen
