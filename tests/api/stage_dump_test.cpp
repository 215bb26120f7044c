#include <boost/algorithm/string.hpp>

#include "examples/examples.h"
#include "io/files.h"
#include "nngen/compile.h"
#include "nngen/onnx_writer.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

class StageDumps : public ::testing::Test {
 protected:
  using Texts = std::map<std::string, std::string>;

  Texts dumped() const {
    Texts texts;
    for (const auto& entry : std::filesystem::directory_iterator(options.dump_stages))
      texts[entry.path().filename()] = read_file(entry.path());
    return texts;
  }

  static std::vector<std::string> lines_in(const std::string& text) {
    std::vector<std::string> lines;
    return boost::split(lines, text, boost::is_any_of("\n\r"));
  }

  // "..." in an excerpt stands for any text in its line.
  static bool shows(std::string_view excerpt, std::string_view line) {
    const size_t gap = excerpt.find("...");
    if (gap == excerpt.npos) return excerpt == line;
    if (!line.starts_with(excerpt.substr(0, gap))) return false;
    for (size_t rest = gap; rest <= line.size(); ++rest) {
      if (shows(excerpt.substr(gap + 3), line.substr(rest))) return true;
    }
    return false;
  }

  const TemporaryFolder folder;
  const Model tiny_cnn{"tiny-cnn.onnx", example_onnx("tiny-cnn")};
  Options options{.board = "ultra96", .dump_stages = folder.path() / "stages"};
};

TEST_F(StageDumps, AreTheSameEachTimeAndChangeNothing) {
  const std::string report = compile(tiny_cnn, options).report();
  const Texts first = dumped();
  EXPECT_EQ(first.size(), 8);
  compile(tiny_cnn, options);
  EXPECT_EQ(dumped(), first);
  EXPECT_EQ(compile(tiny_cnn, {.board = "ultra96"}).report(), report);
}

TEST_F(StageDumps, EndBeforeTheStageThatFails) {
  using ::testing::ElementsAre, ::testing::Key;
  analyze(tiny_cnn, options);
  write_file(options.dump_stages / "notes.txt", "mine");
  options.max_bram = 0;
  EXPECT_REFUSAL(analyze(tiny_cnn, options), "too small");
  EXPECT_THAT(dumped(), ElementsAre(Key("1-imported.txt"), Key("2-simplified.txt"), Key("3-layers.txt"),
                                    Key("4-integers.txt"), Key("notes.txt")));
  options.calibrate = {{folder.path() / "missing.npy"}};
  EXPECT_REFUSAL(analyze(tiny_cnn, options), "missing.npy");
  EXPECT_THAT(dumped(), ElementsAre(Key("1-imported.txt"), Key("2-simplified.txt"), Key("notes.txt")));
}

TEST_F(StageDumps, RefuseAFolderThatCannotBeMade) {
  write_file(options.dump_stages, "a file");
  EXPECT_REFUSAL(analyze(tiny_cnn, options), "cannot make the folder");
}

TEST_F(StageDumps, KeepANameInsideItsLine) {
  const auto dump_named = [&](const std::string& name) {
    OnnxWriter writer("names");
    writer.output(writer.node("Sigmoid", {writer.input("in" + name, {1, 4})}, {}, "out" + name), {1, 4});
    analyze({"names.onnx", writer.bytes()}, options);
    return dumped();
  };
  const Texts odd = dump_named("\"\nkernel 9\r\x1b{}\u2028\u00e9");
  for (const auto& [file, plain] : dump_named("PLAIN")) {
    EXPECT_THAT(plain, ::testing::HasSubstr("PLAIN")) << file;
    EXPECT_EQ(odd.at(file),
              boost::replace_all_copy(plain, "PLAIN", "\\\"\\nkernel 9\\r\\x1b{}\\u2028\u00e9"));
  }
}

// A block that opens with ```text FILE holds lines of that file, in their order.
TEST_F(StageDumps, HoldTheExcerptsOfTheManual) {
  analyze(tiny_cnn, options);
  Texts unquoted = dumped();
  std::vector<std::string> left;
  std::string file;
  for (const std::string& line : lines_in(read_file(NNGEN_SOURCE_DIR "/docs/architecture.md"))) {
    if (line.starts_with("```text ")) {
      file = line.substr(line.find(' ') + 1);
      left = lines_in(unquoted.at(file));
      unquoted.erase(file);
    } else if (line == "```") {
      file.clear();
    } else if (!file.empty()) {
      const auto found =
          std::ranges::find_if(left, [&](const std::string& real) { return shows(line, real); });
      ASSERT_NE(found, left.end()) << file << " lacks the line\n" << line << "\nin\n" << dumped().at(file);
      left.erase(left.begin(), found + 1);
    }
  }
  EXPECT_THAT(unquoted, ::testing::IsEmpty());
}

}  // namespace
}  // namespace nngen
