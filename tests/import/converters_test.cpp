// What ONNX's own test data does not reach.
#include <cmath>

#include "nngen/onnx_writer.h"
#include "passes/simplify.h"
#include "quantize/quantize.h"
#include "reference/float_reference.h"
#include "tests/import/import_bytes.h"
#include "tests/support/output_sqnr.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

auto nearly(const std::vector<float>& values) {
  return ::testing::Pointwise(::testing::FloatNear(1e-4), values);
}

// A model whose input x holds `input`.
struct SmallModel : OnnxWriter {
  explicit SmallModel(FloatTensor values, int opset = 24)
      : OnnxWriter("test", "", opset), frame{std::move(values)} {
    input("x", frame[0].shape);
  }
  std::string row(const std::vector<float>& values) { return floats({{std::ssize(values)}, values}); }
  Graph graph(const std::string& result) const { return import_bytes(bytes(), {.outputs = {result}}); }
  std::vector<float> run(const std::string& result) const { return run_float(graph(result), frame)[0].data; }

  Frame frame;
};

TEST(Converter, ScalesAGroupNormalizationByGroupThenByChannel) {
  const FloatTensor x{{1, 4, 1}, {1, 3, 10, 30}};
  SmallModel early(x, 18), late(x, 21);
  EXPECT_THAT(early.run(early.node("GroupNormalization", {"x", early.row({1, 2}), early.row({0, 10})},
                                   {{"num_groups", 2}})),
              nearly({-1, 1, 8, 12}));
  EXPECT_THAT(late.run(late.node("GroupNormalization", {"x", late.row({1, 2, 3, 4}), late.row({0, 0, 0, 10})},
                                 {{"num_groups", 2}})),
              nearly({-1, 2, -3, 14}));
}

TEST(Converter, NormalizesRowsAndKeepsZeros) {
  SmallModel model({{2, 2}, {3, -4, 0, 0}});
  EXPECT_THAT(model.run(model.node("LpNormalization", {"x"})), nearly({0.6, -0.8, 0, 0}));
  EXPECT_THAT(model.run(model.node("LpNormalization", {"x"}, {{"p", 1}, {"axis", 0}})),
              nearly({1, -1, 0, 0}));
  EXPECT_THAT(model.run(model.node("RMSNormalization", {"x", model.row({1, 2})}, {{"epsilon", 12.5F}})),
              nearly({0.6, -1.6, 0, 0}));
  EXPECT_REFUSAL(model.run(model.node("RMSNormalization", {"x", model.row({1, 2})}, {{"stash_type", 11}})),
                 "stash_type");
}

TEST(Converter, HonoursAlphaInSwishAndCelu) {
  SmallModel model({{2}, {-1, 1}});
  EXPECT_THAT(model.run(model.node("Swish", {"x"}, {{"alpha", std::log(3.0F)}})), nearly({-0.25, 0.75}));
  EXPECT_THAT(model.run(model.node("Celu", {"x"}, {{"alpha", 2.0F}})), nearly({2 * std::expm1(-0.5F), 1}));
}

TEST(Converter, ScattersIntoAConstantWithinItsBounds) {
  const auto scatter = [](const Shape& places, const std::vector<float>& updates, const char* reduction) {
    SmallModel model({{3}, {0, 0, 0}});
    const auto indices = model.node("Unsqueeze", {model.integers(places), model.integers({1})});
    const auto mask = model.node("ScatterND", {model.row({1, 2, 3}), indices, model.row(updates)},
                                 {{"reduction", std::string(reduction)}});
    return model.run(model.node("Add", {"x", mask}));
  };
  EXPECT_THAT(scatter({-1, 0}, {9, 0}, "max"), nearly({1, 2, 9}));
  EXPECT_THAT(scatter({-1, 0}, {9, 0}, "min"), nearly({0, 2, 3}));
  EXPECT_REFUSAL(scatter({3}, {9}, "none"), "the index 3 is outside an axis of 3");
  EXPECT_REFUSAL(scatter({0, 1}, {9}, "none"), "its updates must have the shape 2");
}

TEST(Converter, GivesAPadWithMinusInfinityToTheMaxPool) {
  SmallModel model({{1, 1, 4}, {-1, -2, -3, -4}});
  const std::string padded =
      model.node("Pad", {"x", model.integers({0, 0, 1, 0, 0, 1}), model.floats({{}, {-INFINITY}})});
  const std::string pooled =
      model.node("MaxPool", {padded}, {{"kernel_shape", Shape{2}}, {"strides", Shape{2}}});
  EXPECT_THAT(model.run(pooled), nearly({-1, -2, -4}));
  EXPECT_REFUSAL(model.run(padded), "infinity");
  EXPECT_REFUSAL(model.run(model.node("Concat", {pooled, padded}, {{"axis", 2}})), "infinity");
}

TEST(Converter, SelectsBetweenComputedTensorsByAConstant) {
  SmallModel model({{3}, {1, 2, 3}});
  const std::string middle = model.node("Equal", {model.integers({0, 1, 2}), model.integers({1})});
  EXPECT_THAT(model.run(model.node("Where", {middle, model.node("Neg", {"x"}), "x"})), nearly({1, -2, 3}));
  EXPECT_THAT(model.run(model.node("Where", {middle, "x", model.row({7})})), nearly({7, 2, 7}));
}

TEST(Converter, KeepsScoresAccurateUnderAnAttentionMask) {
  SmallModel model({{3}, {1, 50, 1 + std::log(3.0F)}});
  const std::string middle = model.node("Equal", {model.integers({0, 1, 2}), model.integers({1})});
  for (const std::string& masked : {model.node("Add", {"x", model.row({0, -3e38F, 0})}),
                                    model.node("Where", {middle, model.row({-INFINITY}), "x"})}) {
    const std::string result = model.node("Softmax", {masked});
    EXPECT_THAT(model.run(result), nearly({0.25, 0, 0.75}));
    const Graph graph = model.graph(result);
    EXPECT_GT(testing::output_sqnr_db(graph, quantize(simplify(graph), std::vector<Frame>{model.frame}),
                                      {model.frame})[0],
              40);
  }
}

TEST(Converter, TransposesAConvolutionInGroups) {
  SmallModel model({{1, 2, 2}, {1, 2, 3, 4}});
  const std::string weights = model.floats({{2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8}});
  EXPECT_THAT(model.run(model.node("ConvTranspose", {"x", weights, model.row({0, 100, 200, 300})},
                                   {{"group", 2}, {"strides", Shape{2}}})),
              nearly({1, 2, 2, 4, 103, 104, 106, 108, 215, 218, 220, 224, 321, 324, 328, 332}));
}

TEST(Converter, NamesTheCutBeforeANonMaxSuppressionTail) {
  SmallModel model({{1, 4, 4}, std::vector<float>(16)});
  const std::string head = model.node("MatMul", {"x", "x"});
  const std::string boxes = model.node("Relu", {head}, {}, "boxes;0"),
                    scores = model.node("Sigmoid", {head}, {}, "scores");
  const std::string kept = model.node("NonMaxSuppression", {boxes, scores});
  const std::string result = model.node("TopK", {model.node("Gather", {boxes, kept})});
  for (const char* text : {"2 node(s)", "(NonMaxSuppression)", "(TopK)", "`outputs=boxes;0,scores`"})
    EXPECT_REFUSAL(model.graph(result), text);
  EXPECT_EQ(import_bytes(model.bytes(), {.outputs = {boxes, scores}}).outputs.size(), 2);
}

}  // namespace
}  // namespace nngen
