#include <boost/algorithm/string/replace.hpp>

#include "io/embedded.h"
#include "io/npy.h"
#include "quantize/measuring/accuracy.h"
#include "tests/cli/tool.h"
#include "tests/support/random_tensor.h"

namespace nngen {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

FloatTensor tiny_frames(int64_t count) {
  std::mt19937 random(1);
  return testing::random_tensor({count, 3, 16, 16}, random, 0, 1);
}

TEST_F(Tool, ListsBoardsAndExplainsItself) {
  EXPECT_EQ(run("boards"), 0);
  EXPECT_THAT(output, HasSubstr("ultra96"));
  EXPECT_EQ(run("build --help"), 0);
  EXPECT_THAT(output, HasSubstr("--calibrate"));
  expect_refused("", "give a command");
  expect_refused("build tiny-cnn.onnx", "--board");
  expect_refused("example vgg", "tiny-cnn");
}

TEST_F(Tool, BuildsWithDefaultsAndTheSameBytesEachTime) {
  ASSERT_EQ(run("build tiny-cnn.onnx --board ultra96"), 0) << errors;
  EXPECT_THAT(output, ::testing::StartsWith("tiny_cnn fits ultra96"));
  EXPECT_THAT(errors, HasSubstr("warning: calibrating on synthetic data"));
  ASSERT_EQ(build(), 0);
  const auto files = contents("design");
  EXPECT_TRUE(files == contents("tiny-cnn"));
  EXPECT_EQ(json("design/manifest.json")["files"].size(), files.size());
  for (const char* name : {"ip/component.xml", "ip/hdl/tiny_cnn.v", "driver/nngen.c"})
    EXPECT_TRUE(files.contains(name)) << name;
  EXPECT_EQ(json("design/manifest.json")["outputs"][0]["register"], 0x88);
  EXPECT_EQ(json("design/manifest.json")["inputs"][0]["register"], 0x8C);
  EXPECT_GT(json("design/report.json")["outputs"][0]["sqnr_db"], 30);
}

TEST_F(Tool, OptionsReachTheDesignAndANewNameLeavesNoOldVerilog) {
  ASSERT_EQ(build(), 0) << errors;
  ASSERT_EQ(build("--name other --array 2x4x8 --axi-width 64 --clock 100 "
                  "--precision w8a16 --mean -1,2,3 --bgr "
                  "--disable overlap,fuse-pools"),
            0)
      << errors;
  for (const auto& file : contents("design/ip/hdl")) EXPECT_THAT(file.first, ::testing::StartsWith("other"));
  EXPECT_THAT(output, HasSubstr("at 100 MHz"));
  EXPECT_THAT(output, HasSubstr("2x4x8"));
  EXPECT_THAT(read_file(path("design/hardware.yaml")), HasSubstr("axi_width: 64"));
  const nlohmann::json input = json("design/manifest.json")["inputs"][0];
  EXPECT_EQ(input["type"], "int16");
  EXPECT_EQ(input["image"]["mean"], nlohmann::json({-1, 2, 3}));
  EXPECT_EQ(input["image"]["bgr"], true);
}

TEST_F(Tool, BadInputLeavesTheEarlierDesignAsItWas) {
  ASSERT_EQ(build(), 0) << errors;
  const auto before = contents("design");
  write_file(path("text.onnx"), "not a model");
  write_file(path("odd.onnx"),
             boost::replace_all_copy(read_file(path("tiny-cnn.onnx")), "Sigmoid", "NonZero"));
  const std::string board(embedded_files().at("boards/ultra96/board.yaml"));
  write_file(path("small.yaml"), boost::replace_all_copy(board, "dsp: 360", "dsp: 1"));

  expect_refused("build text.onnx --board ultra96 -o design", "text.onnx");
  expect_refused("build odd.onnx --board ultra96 -o design", "NonZero");
  expect_refused("build tiny-cnn.onnx --board ultra69 -o design", "unknown board 'ultra69'");
  expect_refused("build tiny-cnn.onnx --board small.yaml -o design", "DSP");
  for (const std::string option : {"--array 2x16", "--axi-width 48", "--name module", "--disable speed",
                                   "--precision int4", "--input-shape 1x-3", "--std 0", "--layout chw"}) {
    expect_refused("build tiny-cnn.onnx --board ultra96 -o design " + option,
                   option.substr(0, option.find(' ')));
  }
  expect_refused("build tiny-cnn.onnx --board ultra96 -o design --calibrate absent",
                 "'absent' does not exist");
  EXPECT_TRUE(contents("design") == before);
}

TEST_F(Tool, AMovedDesignRunsWithoutItsModel) {
  write_npy(path("in.npy"), tiny_frames(2));
  ASSERT_EQ(build("--calibrate in.npy"), 0) << errors;
  EXPECT_THAT(errors, Not(HasSubstr("warning")));
  std::filesystem::rename(path("design"), path("moved"));
  std::filesystem::remove(path("tiny-cnn.onnx"));
  ASSERT_EQ(run("run --input in.npy moved"), 0) << errors;
  ASSERT_EQ(run("run moved --input image=in.npy --float -o float"), 0) << errors;
  const FloatTensor integer = read_npy(path("moved/out/features.npy"));
  EXPECT_EQ(integer.shape, (Shape{2, 8, 8, 8}));
  EXPECT_NEAR(sqnr_db(read_npy(path("float/features.npy")), integer),
              json("moved/report.json")["outputs"][0]["sqnr_db"].get<double>(), 0.01);
}

TEST_F(Tool, ADamagedDesignIsRefusedByFile) {
  expect_refused("sim design", "not a design folder");
  write_npy(path("in.npy"), tiny_frames(1));
  ASSERT_EQ(build(), 0) << errors;
  for (const std::string name : {"manifest.json", "hardware.yaml", "parameters.bin", "model/float.msgpack",
                                 "model/integer.msgpack", "model/plan.msgpack"}) {
    const std::string whole = read_file(path("design/" + name));
    write_file(path("design/" + name), whole.substr(0, whole.size() / 2));
    expect_refused("run design --float --input in.npy", name);
    write_file(path("design/" + name), whole);
  }
}

TEST_F(Tool, SimulationMatchesTheReferenceAndCatchesWrongWeights) {
  write_npy(path("in.npy"), tiny_frames(2));
  ASSERT_EQ(build("--array 2x4x4"), 0) << errors;
  ASSERT_EQ(run("run design --input in.npy -o reference"), 0) << errors;
  ASSERT_EQ(run("sim design --input in.npy --stall-seed 1"), 0) << errors;
  EXPECT_EQ(read_npy(path("design/out/features.npy")), read_npy(path("reference/features.npy")));
  EXPECT_EQ(json("design/out/sim.json")["mismatches"], 0);
  EXPECT_EQ(json("design/out/sim.json")["cycles"].size(), 2);

  // The same hardware and commands, with the scales of other calibration data.
  ASSERT_EQ(run("build tiny-cnn.onnx --board ultra96 --array 2x4x4 --std 20 -o "
                "other"),
            0)
      << errors;
  write_file(path("design/parameters.bin"), read_file(path("other/parameters.bin")));
  EXPECT_EQ(run("sim design"), 1);
  EXPECT_THAT(errors, HasSubstr("the first mismatch is features["));
  EXPECT_THAT(errors, HasSubstr("parameters.bin' is damaged: its checksum"));
  EXPECT_THAT(errors, ::testing::Not(HasSubstr("wrong layer")));
  EXPECT_GT(json("design/out/sim.json")["mismatches"], 0);
}

TEST_F(Tool, SynthFailsWhenTheVerilogExceedsThePart) {
  ASSERT_EQ(build(), 0) << errors;
  std::filesystem::remove_all(path("design/ip/hdl"));
  const auto synth_with_multipliers = [&](int count) {
    write_file(path("design/ip/hdl/tiny_cnn.v"), "module tiny_cnn;\n  (* keep *) DSP48E2 slices[" +
                                                     std::to_string(count) + ":1] ();\nendmodule\n");
    return run("synth design");
  };
  EXPECT_EQ(synth_with_multipliers(360), 0) << errors;
  EXPECT_EQ(synth_with_multipliers(361), 1);
  EXPECT_THAT(errors, HasSubstr("361 DSP of 360"));
  EXPECT_EQ(json("design/synth.json")["dsp"], 361);
}

}  // namespace
}  // namespace nngen
