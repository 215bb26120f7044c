#include "sim/cache_limit.h"

#include <gmock/gmock.h>

#include "io/files.h"

namespace nngen {

TEST(CacheLimit, ShedsWhatWasUsedLongestAgoAndNothingElse) {
  namespace fs = std::filesystem;
  const TemporaryFolder cache, in_use(cache.path());
  const auto aged = [](const fs::path& path, int hours) {
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
    return path;
  };
  const auto file = [&](const std::string& name, int hours) {
    write_file(cache.path() / name, std::string(100, 0));
    return aged(cache.path() / name, hours);
  };
  const fs::path used = file(std::string(64, 'a') + ".so", 9), recent = file(std::string(64, 'b') + ".so", 2);
  const fs::path foreign = file("mine.so", 9);
  file(std::string(64, 'c') + ".so", 3);
  file(std::string(64, 'd') + ".o", 4);
  aged(file(".nngen-killed/first.o", 9).parent_path(), 9);
  aged(in_use.path(), 9);
  mark_as_used(used);

  const auto left = [&] { return std::vector<fs::path>(fs::directory_iterator(cache.path()), {}); };
  trim_cache(cache.path(), 250);
  EXPECT_THAT(left(), ::testing::UnorderedElementsAre(used, recent, foreign, in_use.path()));
  trim_cache(cache.path(), 0);
  EXPECT_THAT(left(), ::testing::UnorderedElementsAre(used, foreign, in_use.path()));
}

}  // namespace nngen
