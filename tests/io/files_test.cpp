#include "io/files.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace nngen {

TEST(Files, KeepEveryByteAndMakeMissingFolders) {
  const TemporaryFolder folder;
  const std::string bytes = std::string(100000, '\0') + "\r\n\xff";
  write_file(folder.path() / "a" / "b", bytes);
  EXPECT_EQ(read_file(folder.path() / "a" / "b"), bytes);
}

TEST(Files, ErrorsNameThePathAndTheReason) {
  const TemporaryFolder folder;
  const auto says = [](const char* text) {
    return ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(text));
  };
  EXPECT_THAT([&] { read_file(folder.path() / "absent"); }, says("absent': No such file"));
  EXPECT_THAT([&] { read_file(folder.path()); }, says("Is a directory"));
  EXPECT_THAT([&] { write_file(folder.path(), "text"); }, says("Is a directory"));
}

TEST(Files, ATemporaryFolderGoesWithItsContents) {
  const TemporaryFolder parent;
  write_file(TemporaryFolder(parent.path()).path() / "file", "text");
  EXPECT_TRUE(std::filesystem::is_empty(parent.path()));
}

}  // namespace nngen
