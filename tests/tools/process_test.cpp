#include "tools/process.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "io/files.h"

namespace nngen {

using ::testing::HasSubstr;

TEST(Process, PassesArgumentsUntouchedAndReportsLines) {
  std::vector<std::string> lines;
  const std::string output =
      run_program({"printf", "coreutils"}, {"%s\\n", "a b", "$(c) *"}, ".",
                  {.on_line = [&](std::string_view line) { lines.emplace_back(line); }});
  EXPECT_EQ(output, "a b\n$(c) *\n");
  EXPECT_THAT(lines, ::testing::ElementsAre("a b", "$(c) *"));
}

TEST(Process, RunsInTheFolderAndShowsAFailuresOutput) {
  const TemporaryFolder folder;
  write_file(folder.path() / "here", "text");
  EXPECT_EQ(run_program({"cat", "coreutils"}, {"here"}, folder.path()), "text");
  EXPECT_THAT(
      [&] {
        run_program({"cat", "coreutils"}, {"absent"}, folder.path());
      },
      ::testing::ThrowsMessage<CheckError>(HasSubstr("absent")));
}

TEST(Process, NamesAMissingProgramsPackage) {
  EXPECT_THAT(
      [] {
        run_program({"nngen-absent-program", "its-package"}, {});
      },
      ::testing::ThrowsMessage<InputError>(HasSubstr("apt install its-package")));
}

}  // namespace nngen
