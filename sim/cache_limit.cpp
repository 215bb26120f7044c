#include "sim/cache_limit.h"

#include <charconv>
#include <cstdlib>
#include <map>

#include "base/error.h"
#include "io/files.h"

namespace nngen {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t default_cache_megabytes = 1000;
constexpr std::chrono::minutes time_to_load{1};   // Another run may be about to load what it has just marked.
constexpr std::chrono::hours time_to_compile{1};  // Release 0.1.0 does not lock the folder that it works in.

bool is_cached_file(const fs::path& path) {
  const std::string stem = path.stem();
  return (path.extension() == ".so" || path.extension() == ".o") && stem.size() == 64 &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

uintmax_t cache_limit_bytes() {
  const char* chosen = std::getenv("NNGEN_CACHE_MB");
  const std::string_view text = chosen != nullptr ? chosen : "";
  uint32_t megabytes = default_cache_megabytes;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), megabytes);
  if (!text.empty() && (error != std::errc{} || end != text.end()))
    refuse("NNGEN_CACHE_MB is '{}'; give a whole number of megabytes", text);
  return uintmax_t{megabytes} * 1'000'000;
}

void mark_as_used(const fs::path& file) {
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
}

void trim_cache(const fs::path& folder, uintmax_t limit_bytes) {
  TemporaryFolder::remove_leftovers(folder, time_to_compile);
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (is_cached_file(entry)) newest_first.emplace(entry.last_write_time(error), entry);
  }
  uintmax_t total = 0;
  for (const auto& [used, file] : newest_first) {
    const uintmax_t bytes = fs::file_size(file, error);
    if (!error) total += bytes;
    if (total > limit_bytes && used < fs::file_time_type::clock::now() - time_to_load)
      fs::remove(file, error);
  }
}

}  // namespace nngen
