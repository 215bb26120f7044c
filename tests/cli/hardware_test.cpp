#include "tests/cli/tool.h"

namespace nngen {
namespace {

using ::testing::HasSubstr;

TEST_F(Tool, AnotherModelKeepsTheVerilogOfExistingHardware) {
  ASSERT_EQ(build("--array 2x4x4 --all-units"), 0) << errors;
  std::filesystem::rename(path("tiny-cnn.onnx"), path("other.onnx"));
  ASSERT_EQ(run("build other.onnx --hardware design/hardware.yaml --outputs MaxPool_3_out --precision int16"),
            0)
      << errors;
  EXPECT_TRUE(contents("other/ip") == contents("design/ip"));
  EXPECT_EQ(read_file(path("other/hardware.yaml")), read_file(path("design/hardware.yaml")));
  EXPECT_EQ(json("other/manifest.json")["hardware_id"], json("design/manifest.json")["hardware_id"]);
  EXPECT_NE(read_file(path("other/parameters.bin")), read_file(path("design/parameters.bin")));
  EXPECT_EQ(run("sim other"), 0) << errors;
}

TEST_F(Tool, ExistingHardwareThatDoesNotSuitIsRefusedWithTheReason) {
  ASSERT_EQ(build("--outputs MaxPool_3_out"), 0) << errors;
  const std::string again = "build tiny-cnn.onnx --hardware design/hardware.yaml ";
  expect_refused(again, "needs the unit 'tables'");
  expect_refused(again + "--axi-width 32", "--axi-width differs");
  expect_refused(again + "--board pynq-z2", "board 'pynq-z2' cannot hold");
  expect_refused("build tiny-cnn.onnx --hardware design", "design/hardware.yaml");
}

class ExportedTestbench : public Tool, public ::testing::WithParamInterface<int> {
 protected:
  int run_icarus() {
    const std::string command =
        "cd '" + path("bench").string() +
        "' && iverilog -g2005 -o run -s tiny_cnn_testbench -c files.f && vvp run >log";
    return std::system(command.c_str());
  }
};

TEST_P(ExportedTestbench, PassesInIcarusAndFailsOnAWrongCode) {
  ASSERT_EQ(build("--array 2x4x4 --axi-width " + std::to_string(GetParam())), 0) << errors;
  ASSERT_EQ(run("sim design --export bench"), 0) << errors;
  EXPECT_EQ(run_icarus(), 0);
  EXPECT_THAT(read_file(path("bench/log")), HasSubstr("\nPASS\n"));
  if (GetParam() != 128) return;
  std::string expected = read_file(path("bench/expected.hex"));
  expected[2] = expected[2] == '0' ? '1' : '0';
  write_file(path("bench/expected.hex"), expected);
  EXPECT_NE(run_icarus(), 0);
  EXPECT_THAT(read_file(path("bench/log")), HasSubstr("FAIL: 1 of"));
}

INSTANTIATE_TEST_SUITE_P(BusWidths, ExportedTestbench, ::testing::Values(32, 128));

}  // namespace
}  // namespace nngen
