#include "design/model_files.h"

#include "passes/simplify.h"
#include "quantize/quantize.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"
#include "tests/support/random_graph.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

IntegerGraph one_layer_graph() {
  const Part whole{{0, 0}, {2, 3}};
  return {.values = {{"x", {2, 3}}, {"y", {2, 3}}},
          .layers = {{IntegerSum{.epilogue = {.channels = {{}}}}, {0}, 1}},
          .inputs = {{{"x", 0}, {whole}}},
          .outputs = {{{"y", 1}, {whole}}}};
}

TEST(ModelFiles, RandomGraphsComeBackWithTheSameMeaning) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Graph graph = testing::random_graph(seed);
    const std::vector<Frame> frames = testing::random_frames(graph, 2, seed);
    EXPECT_EQ(run_float(decode_float_graph(encode_float_graph(graph)), frames[0]),
              run_float(graph, frames[0]));

    const IntegerGraph quantized = quantize(simplify(graph), frames, {static_cast<Precision>(seed % 3)});
    const auto run = [&](const IntegerGraph& integer) {
      return dequantize_outputs(integer, run_integer(integer, quantize_inputs(integer, frames[0])));
    };
    EXPECT_EQ(run(decode_integer_graph(encode_integer_graph(quantized))), run(quantized));
  }
}

TEST(ModelFiles, AGraphThatBreaksARuleIsRefused) {
  const auto decode_edited = [](auto edit) {
    IntegerGraph graph = one_layer_graph();
    edit(graph, std::get<IntegerSum>(graph.layers[0].op).epilogue);
    decode_integer_graph(encode_integer_graph(graph));
  };
  EXPECT_REFUSAL(decode_edited([](auto& graph, auto&) { graph.layers[0].inputs[0] = 7; }), "out of range");
  EXPECT_REFUSAL(decode_edited([](auto& graph, auto&) { graph.layers[0].inputs[0] = 1; }),
                 "before it is made");
  EXPECT_REFUSAL(decode_edited([](auto& graph, auto&) {
                   graph.values.push_back({"unused", {INT64_MAX}});
                 }),
                 "past the limit");
  EXPECT_REFUSAL(decode_edited([](auto& graph, auto&) { graph.outputs[0].parts.clear(); }), "do not cover");
  EXPECT_REFUSAL(decode_edited([](auto&, auto& epilogue) { epilogue.channels.resize(2); }), "has no scale");
  EXPECT_REFUSAL(decode_edited([](auto&, auto& epilogue) { epilogue.output_shift = 99; }), "out of range");
}

TEST(ModelFiles, DamagedBytesAreRefused) {
  const std::string bytes = encode_integer_graph(one_layer_graph());
  EXPECT_EQ(decode_integer_graph(bytes).outputs[0].name, "y");
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(decode_integer_graph(bytes.substr(0, size)), InputError);
  }
  EXPECT_REFUSAL(decode_integer_graph(std::string(1'000'000, '\x91')), "nested too deeply");
}

}  // namespace
}  // namespace nngen
