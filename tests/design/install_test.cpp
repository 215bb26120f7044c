#include "design/install.h"

#include <nlohmann/json.hpp>

#include "io/files.h"
#include "io/hash.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

DesignFiles with_manifest(DesignFiles files) {
  nlohmann::json manifest = {{"format", 1}, {"files", {"manifest.json"}}};
  for (const auto& [path, bytes] : files) {
    manifest["files"].push_back(path);
    manifest["sha256"][path] = sha256_hex(bytes);
  }
  files["manifest.json"] = manifest.dump();
  return files;
}

class Install : public ::testing::Test {
 protected:
  void install(const DesignFiles& files) const { install_design(lock_for_install(folder), files); }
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
  install(with_manifest({{"ip/hdl/old.v", "old"}, {"report.json", "1"}}));
  write_file(folder / "synth.json", "{}");
  write_file(folder / "out/sim.json", "{}");
  write_file(folder / "ip/hdl/mine.v", "mine");
  DesignFiles expected = with_manifest({{"ip/hdl/new.v", "new"}, {"report.json", "2"}});
  install(expected);
  expected["ip/hdl/mine.v"] = "mine";
  EXPECT_EQ(on_disk(), expected);
}

TEST_F(Install, ChangesNothingIfAUsersFileIsInTheWay) {
  install(with_manifest({{"report.json", "1"}}));
  write_file(folder / "driver", "mine");
  const DesignFiles before = on_disk();
  EXPECT_REFUSAL(install(with_manifest({{"driver", "2"}})), "driver' is in the way");
  EXPECT_REFUSAL(install(with_manifest({{"driver/a.c", "2"}})), "driver' is not a folder");
  EXPECT_EQ(on_disk(), before);
}

TEST_F(Install, LeavesAnotherToolsManifestAlone) {
  write_file(folder / "manifest.json", R"({"name": "web app"})");
  EXPECT_REFUSAL(install(with_manifest({})), "manifest.json' is in the way");
}

TEST_F(Install, MendsADesignWhoseManifestIsDamaged) {
  const DesignFiles files = with_manifest({{design_path::plan, "plan"}});
  install(files);
  write_file(folder / "manifest.json", "{");
  install(files);
  EXPECT_EQ(on_disk(), files);
}

TEST_F(Install, RemovesNothingOutsideTheFolder) {
  const std::filesystem::path outside = root.path() / "outside";
  write_file(outside, "mine");
  write_file(folder / "manifest.json",
             with_manifest({{"../outside", ""}, {outside, ""}, {"link/outside", ""}}).at("manifest.json"));
  std::filesystem::create_directory_symlink(root.path(), folder / "link");
  install(with_manifest({}));
  EXPECT_EQ(read_file(outside), "mine");
}

}  // namespace
}  // namespace nngen
