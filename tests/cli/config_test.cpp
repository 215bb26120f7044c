#include "tests/cli/tool.h"

namespace nngen {
namespace {

using ::testing::HasSubstr;

TEST_F(Tool, AConfigFileEqualsItsCommandLineAndLosesToIt) {
  ASSERT_EQ(build("--precision w8a16 --mean 1,2,3 --bgr --disable overlap,fuse-pools --name mine"), 0)
      << errors;
  write_file(path("settings/a.yaml"),
             "\xEF\xBB\xBF"
             "board: ultra96\r\noutput: other\r\nprecision: int16\r\nmean: [1, 2, 3]\r\nbgr: true\r\n"
             "letterbox: false\r\ndisable: overlap,fuse-pools\r\nname: mine\r\n");
  ASSERT_EQ(run("build tiny-cnn.onnx --config settings/a.yaml --precision w8a16"), 0) << errors;
  EXPECT_TRUE(contents("settings/other") == contents("design"));
}

TEST_F(Tool, ABadConfigFileIsRefusedWithItsLine) {
  for (const char* line :
       {"precison: int8", "precision: int9", "clock: fast", "array: [1, 2]", "bgr: maybe", "axi-width: 48",
        "nodes: {a: {precision: 8}}", "nodes: [a]", "format: 2", "mean:"}) {
    write_file(path("a.yaml"), std::string("board: ultra96\n") + line + "\n");
    expect_refused("build tiny-cnn.onnx --config a.yaml", "a.yaml:2: ");
  }
}

TEST_F(Tool, ANodeNamedInTheReportCanBeWidened) {
  ASSERT_EQ(build(), 0) << errors;
  const nlohmann::json before = json("design/report.json")["layers"][0];
  write_file(path("a.yaml"), "nodes:\n  " + before["nodes"][0].dump() + ": {precision: int16}\n");
  ASSERT_EQ(build("--config a.yaml"), 0) << errors;
  EXPECT_GT(json("design/report.json")["layers"][0]["weight_bytes"], before["weight_bytes"]);
}

TEST_F(Tool, AutoSaysWhatItCostAndFailsWithItsBestDesignWritten) {
  ASSERT_EQ(build("--precision auto --min-sqnr 55"), 0) << errors;
  EXPECT_THAT(output, HasSubstr("That costs an estimated"));
  EXPECT_GE(json("design/report.json")["outputs"][0]["sqnr_db"], 55);

  EXPECT_EQ(build("--precision auto --min-sqnr 150"), 1);
  EXPECT_THAT(errors, HasSubstr("the largest source of its noise is"));
  EXPECT_THAT(errors, HasSubstr("not the 150 dB of --min-sqnr"));
  const nlohmann::json widening = json("design/report.json")["auto"];
  EXPECT_EQ(widening["wide_weights"], widening["convolutions"]);
}

}  // namespace
}  // namespace nngen
