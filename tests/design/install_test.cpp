#include "design/install.h"

#include "io/files.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

DesignFiles with_manifest(DesignFiles files) {
  std::string list = "\"manifest.json\"";
  for (const auto& file : files) list += ", \"" + file.first + "\"";
  files["manifest.json"] = R"({"format": 1, "files": [)" + list + "]}";
  return files;
}

class Install : public ::testing::Test {
 protected:
  DesignFiles on_disk() const {
    DesignFiles files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = read_file(entry.path());
    }
    return files;
  }

  TemporaryFolder root;
  std::filesystem::path folder = root.path() / "design";
};

TEST_F(Install, RemovesStaleFilesAndKeepsTheUsers) {
  install_design(folder, with_manifest({{"ip/hdl/old.v", "old"}, {"report.json", "1"}}));
  write_file(folder / "synth.json", "{}");
  write_file(folder / "ip/hdl/mine.v", "mine");
  DesignFiles expected = with_manifest({{"ip/hdl/new.v", "new"}, {"report.json", "2"}});
  install_design(folder, expected);
  expected["ip/hdl/mine.v"] = "mine";
  EXPECT_EQ(on_disk(), expected);
}

TEST_F(Install, ChangesNothingIfAUsersFileIsInTheWay) {
  install_design(folder, with_manifest({{"report.json", "1"}}));
  write_file(folder / "driver", "mine");
  const DesignFiles before = on_disk();
  EXPECT_REFUSAL(install_design(folder, with_manifest({{"driver", "2"}})), "driver' is in the way");
  EXPECT_REFUSAL(install_design(folder, with_manifest({{"driver/a.c", "2"}})), "driver' is not a folder");
  EXPECT_EQ(on_disk(), before);
}

TEST_F(Install, LeavesAnotherToolsManifestAlone) {
  write_file(folder / "manifest.json", R"({"name": "web app"})");
  EXPECT_REFUSAL(install_design(folder, with_manifest({})), "manifest.json' is in the way");
}

TEST_F(Install, MendsADesignWhoseManifestIsDamaged) {
  const DesignFiles files = with_manifest({{design_path::plan, "plan"}});
  install_design(folder, files);
  write_file(folder / "manifest.json", "{");
  install_design(folder, files);
  EXPECT_EQ(on_disk(), files);
}

TEST_F(Install, RemovesNothingOutsideTheFolder) {
  const std::filesystem::path outside = root.path() / "outside";
  write_file(outside, "mine");
  write_file(folder / "manifest.json",
             with_manifest({{"../outside", ""}, {outside, ""}, {"link/outside", ""}}).at("manifest.json"));
  std::filesystem::create_directory_symlink(root.path(), folder / "link");
  install_design(folder, with_manifest({}));
  EXPECT_EQ(read_file(outside), "mine");
}

}  // namespace
}  // namespace nngen
