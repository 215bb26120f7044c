#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "nngen/onnx_writer.h"
#include "reference/float_reference.h"
#include "tests/import/import_bytes.h"

namespace nngen {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Import : public ::testing::Test {
 protected:
  // The model's result on the row 1 2 3 4.
  std::vector<float> run(const std::string& result) {
    return run_float(import_bytes(model.bytes(), {.outputs = {result}}), {{{1, 1, 1, 4}, {1, 2, 3, 4}}})[0]
        .data;
  }

  std::string refusal(const ImportOptions& options) {
    try {
      import_bytes(model.bytes(), options);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  OnnxWriter model{"test"};
  std::string x = model.input("x", {-1, 1, 1, 4});
};

TEST_F(Import, OrdersNodesKeepsNamesAndSkipsWhatIsNotNeeded) {
  model.node("Neg", {"later"}, {}, "y");
  model.node("Relu", {x}, {}, "later");
  model.node("Unknown", {"undefined"});
  const Graph graph = import_bytes(model.bytes(), {.outputs = {"y"}});
  ASSERT_EQ(graph.nodes.size(), 2);
  EXPECT_THAT(graph.nodes[0].sources, ElementsAre("Relu_2"));
  EXPECT_EQ(graph.values[graph.nodes[0].output].name, "later");
}

TEST_F(Import, FoldsIntegersExactly) {
  const std::string large = model.integers({(int64_t{1} << 60) + 1});
  const std::string width = model.node("Gather", {model.node("Shape", {x}), model.integers({-1})});
  const std::string start = model.node("Sub", {model.node("Add", {large, model.integers({1})}), large});
  EXPECT_THAT(run(model.node("Slice", {x, start, width, model.integers({3})})), ElementsAre(2, 3, 4));
}

TEST_F(Import, SlicesBackwards) {
  EXPECT_THAT(run(model.node("Slice", {x, model.integers({-1}), model.integers({INT64_MIN}),
                                       model.integers({-1}), model.integers({-2})})),
              ElementsAre(4, 2));
}

TEST_F(Import, PadsInEveryMode) {
  const auto padded = [&](const char* mode) {
    return run(model.node("Pad", {x, model.integers({0, 0, 0, 2, 0, 0, 0, 1})}, {{"mode", mode}}));
  };
  EXPECT_THAT(padded("constant"), ElementsAre(0, 0, 1, 2, 3, 4, 0));
  EXPECT_THAT(padded("edge"), ElementsAre(1, 1, 1, 2, 3, 4, 4));
  EXPECT_THAT(padded("reflect"), ElementsAre(3, 2, 1, 2, 3, 4, 3));
  EXPECT_THAT(padded("wrap"), ElementsAre(3, 4, 1, 2, 3, 4, 1));
}

TEST_F(Import, Resizes) {
  const auto resized = [&](const char* mode, float scale) {
    return run(model.node("Resize", {x, "", model.floats({{4}, {1, 1, 1, scale}})}, {{"mode", mode}}));
  };
  EXPECT_THAT(resized("nearest", 2), ElementsAre(1, 1, 2, 2, 3, 3, 4, 4));
  EXPECT_THAT(resized("nearest", 0.5), ElementsAre(1, 3));
  EXPECT_THAT(resized("linear", 2), ElementsAre(1, 1.25, 1.75, 2.25, 2.75, 3.25, 3.75, 4));
}

TEST_F(Import, AveragesWithOrWithoutThePadding) {
  const auto pooled = [&](int counted) {
    return run(model.node("AveragePool", {x},
                          {{"kernel_shape", Shape{1, 2}},
                           {"strides", Shape{1, 2}},
                           {"pads", Shape{0, 1, 0, 0}},
                           {"ceil_mode", 1},
                           {"count_include_pad", counted}}));
  };
  EXPECT_THAT(pooled(0), ElementsAre(1, 2.5, 4));
  EXPECT_THAT(pooled(1), ElementsAre(0.5, 2.5, 4));
}

TEST_F(Import, MultipliesByConstantMatricesOnEitherSide) {
  const std::string square = model.node("Reshape", {x, model.integers({2, -1})});
  const std::string swap = model.floats({{2, 2}, {0, 1, 1, 0}});
  const std::string batch = model.floats({{2, 2, 2}, {0, 1, 1, 0, 1, 1, 0, 1}});
  EXPECT_THAT(run(model.node("MatMul", {square, swap})), ElementsAre(2, 1, 4, 3));
  EXPECT_THAT(run(model.node("MatMul", {swap, square})), ElementsAre(3, 4, 1, 2));
  EXPECT_THAT(run(model.node("MatMul", {square, batch})), ElementsAre(2, 1, 4, 3, 1, 3, 3, 7));
  EXPECT_THAT(run(model.node("MatMul", {batch, square})), ElementsAre(3, 4, 1, 2, 4, 6, 3, 4));
  EXPECT_THAT(run(model.node("Gemm", {square, swap, model.floats({{2}, {10, 20}})},
                             {{"transA", 1}, {"alpha", 2.0F}})),
              ElementsAre(16, 22, 18, 24));
}

TEST_F(Import, TransposesAConvolution) {
  const auto spread = [&](const OnnxWriter::Attributes& attributes) {
    const std::string weights = model.floats({{1, 1, 1, 3}, {1, 10, 100}});
    return run(model.node("ConvTranspose", {x, weights, model.floats({{1}, {1000}})}, attributes));
  };
  const Shape twice{1, 2};
  EXPECT_THAT(spread({{"strides", twice}, {"pads", Shape{0, 3, 0, 0}}, {"output_padding", Shape{0, 1}}}),
              ElementsAre(1020, 1203, 1030, 1304, 1040, 1400, 1000));
  EXPECT_THAT(spread({{"strides", twice}, {"auto_pad", "SAME_LOWER"}}),
              ElementsAre(1010, 1102, 1020, 1203, 1030, 1304, 1040, 1400));
  EXPECT_THAT(spread({{"dilations", twice}, {"output_shape", Shape{1, 5}}}),
              ElementsAre(1013, 1024, 1130, 1240, 1300));
}

TEST_F(Import, ListsAllUnsupportedNodesAndWhereToCut) {
  const std::string body = model.node("Conv", {x, model.floats({{1, 1, 1, 1}, {2}})}, {}, "body");
  model.node("TopK", {model.node("Sigmoid", {body}, {{"slope", 2}})}, {}, "y");
  EXPECT_THAT(refusal({.outputs = {"y"}}),
              AllOf(HasSubstr("model.onnx"), HasSubstr("'Sigmoid_2'"), HasSubstr("'slope'"),
                    HasSubstr("'TopK_3'"), HasSubstr("`outputs=body`")));
}

TEST_F(Import, SuggestsNoCutWithoutProducts) {
  model.node("TopK", {model.node("Relu", {x})}, {}, "y");
  EXPECT_THAT(refusal({.outputs = {"y"}}), ::testing::EndsWith("Export the model without them"));
}

TEST_F(Import, RefusesBrokenGraphs) {
  model.node("Relu", {model.node("Add", {x, "loop"})}, {}, "loop");
  model.node("Relu", {"nowhere"}, {}, "dangling");
  model.node("Add", {x, model.floats({{4}, {1, 2, 3}})}, {}, "short");
  model.node("Add", {x, model.floats({{}, {NAN}})}, {}, "nan");
  EXPECT_THAT(refusal({.outputs = {"loop"}}), HasSubstr("cycle"));
  EXPECT_THAT(refusal({.outputs = {"dangling"}}), HasSubstr("'nowhere'"));
  EXPECT_THAT(refusal({.outputs = {"short"}}), HasSubstr("does not match its shape"));
  EXPECT_THAT(refusal({.outputs = {"nan"}}), HasSubstr("NaN"));
  EXPECT_THAT(refusal({.outputs = {"absent"}}), HasSubstr("no tensor 'absent'"));
  EXPECT_THAT([] { import_bytes("some text"); }, ThrowsMessage<InputError>(HasSubstr("not an ONNX model")));
}

TEST_F(Import, FixesOnlyDynamicDimensions) {
  model.output(model.node("Add", {x, model.input("z", {1, -1})}), {});
  EXPECT_THAT(refusal({}), HasSubstr("`input_shape=z=1x?`"));
  EXPECT_THAT(refusal({{{"z", {2, 4}}}}), HasSubstr("does not agree"));
  EXPECT_THAT(refusal({{{"", {1, 4}}}}), HasSubstr("x, z"));
  EXPECT_EQ(refusal({{{"z", {1, 4}}}}), "accepted");
}

}  // namespace nngen
