#include <flatbuffers/idl.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <regex>

#include "import/onnx/convert.h"
#include "import/tflite/operation.h"
#include "import/tflite/read.h"
#include "io/files.h"
#include "reference/float_reference.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

using Floats = std::vector<float>;
using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

// A file with the input 'x', whose output is its last operator's.
struct TfliteFile {
  explicit TfliteFile(const Shape& input) {
    graph()["inputs"] = Shape{tensor({{"name", "x"}, {"shape", input}})};
  }

  Json& graph() { return file["subgraphs"][0]; }
  Json& operator[](int index) { return graph()["tensors"][index]; }

  int tensor(const Json& fields) {
    graph()["tensors"].push_back(fields);
    return static_cast<int>(graph()["tensors"].size()) - 1;
  }
  template <typename Stored>
  int constant(const char* type, const Shape& shape, const std::vector<Stored>& values) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    file["buffers"].push_back(
        {{"data", std::vector<uint8_t>(bytes, bytes + values.size() * sizeof(Stored))}});
    return tensor({{"type", type}, {"shape", shape}, {"buffer", file["buffers"].size() - 1}});
  }
  int floats(const Shape& shape, const Floats& values) { return constant("FLOAT32", shape, values); }
  int list(const std::vector<int32_t>& values) { return constant("INT32", {std::ssize(values)}, values); }

  int add(const char* code, const Shape& inputs, const char* kind = nullptr, const Json& options = {}) {
    const int output = tensor({{"name", "y"}});
    Json op{{"code", file["codes"].size()}, {"inputs", inputs}, {"outputs", Shape{output}}};
    if (kind) op.update({{"options_type", kind}, {"options", options}});
    file["codes"].push_back({{"code", code}});
    graph()["operators"].push_back(op);
    graph()["outputs"] = Shape{output};
    return output;
  }
  void quantize(int index, const char* type, const Floats& scales, const Shape& zeros) {
    (*this)[index].update({{"type", type}, {"quantization", {{"scale", scales}, {"zero_point", zeros}}}});
  }

  std::string bytes() const {
    flatbuffers::Parser parser;
    const bool parsed = parser.Parse(read_file(NNGEN_SOURCE_DIR "/src/import/tflite/format.fbs").c_str()) &&
                        parser.Parse(file.dump().c_str());
    if (!parsed) throw std::logic_error(parser.error_);
    return {reinterpret_cast<const char*>(parser.builder_.GetBufferPointer()), parser.builder_.GetSize()};
  }
  Graph imported(const ImportOptions& options = {}) const {
    return onnx_import::convert_model(tflite_import::read_model(bytes()), options);
  }
  FloatTensor run(const Floats& input) const {
    const Graph model = imported();
    return run_float(model, {{model.shape(model.inputs[0].value), input}})[0];
  }

  Json file = Json::parse(R"({"version": 3, "codes": [], "buffers": [{}]})");
};

const Json unit_strides{{"stride_w", 1}, {"stride_h", 1}};

Json with(Json options, const Json& more) {
  options.update(more);
  return options;
}

// y = relu(weights x + bias) on codes, with a scale for each output.
TfliteFile quantized_dense() {
  TfliteFile file({1, 2});
  const int weights = file.constant<int8_t>("INT8", {2, 2}, {1, 2, -3, -4}), bias = file.list({4, 0});
  file.quantize(0, "INT8", {0.5}, {3});
  file.quantize(weights, "INT8", {1, 2}, {0, 0});
  file.quantize(bias, "INT32", {0.5, 1}, {0, 0});
  file[weights]["name"] = "weights";
  file.quantize(file.add("FULLY_CONNECTED", {0, weights, bias}, "Dense", {{"activation", "RELU"}}), "UINT8",
                {2}, {10});
  return file;
}

TEST(Tflite, ConvolutionsPadTheEndAndTakeNoBias) {
  TfliteFile file({1, 1, 4, 1});
  file.add("CONV_2D", {0, file.floats({2, 1, 3, 1}, {1, 10, 100, 1, 1, 1}), -1}, "Conv",
           with(unit_strides, {{"stride_w", 2}}));
  EXPECT_EQ(file.run({1, 2, 3, 4}), (FloatTensor{{1, 1, 2, 2}, {321, 6, 43, 7}}));
}

TEST(Tflite, DepthwiseLayersGoByTheirShapes) {
  TfliteFile file({1, 1, 1, 2});
  file.add("DEPTHWISE_CONV_2D", {0, file.floats({1, 1, 1, 4}, {1, 2, 3, 4})}, "Depthwise",
           with(unit_strides, {{"activation", "RELU6"}}));
  EXPECT_THAT(file.run({1, 2}).data, ElementsAre(1, 2, 6, 6));
}

TEST(Tflite, TransposedConvolutionsCropTheEnd) {
  TfliteFile file({1, 1, 2, 1});
  file.add("TRANSPOSE_CONV", {file.list({1, 1, 4, 1}), file.floats({1, 1, 3, 1}, {1, 10, 100}), 0},
           "TransposeConv", with(unit_strides, {{"stride_w", 2}}));
  EXPECT_THAT(file.run({1, 2}).data, ElementsAre(1, 10, 102, 20));
}

TEST(Tflite, MediaPipesTransposedConvolution) {
  TfliteFile file({1, 1, 2, 1});
  file.add("CUSTOM", {0, file.floats({1, 1, 2, 1}, {1, 10}), file.floats({1}, {100})});
  file.file["codes"][0]["custom_name"] = "Convolution2DTransposeBias";
  file.graph()["operators"][0]["custom_options"] = {1, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0};
  EXPECT_THAT(file.run({1, 2}).data, ElementsAre(101, 110, 102, 120));
}

TEST(Tflite, APadWithTheLowestFloatJoinsItsPool) {
  TfliteFile file({1, 1, 2, 1});
  const int padded = file.add("PADV2", {0, file.constant<int32_t>("INT32", {4, 2}, {0, 0, 0, 0, 1, 0, 0, 0}),
                                        file.floats({}, {-INFINITY})});
  file.add("MAX_POOL_2D", {padded}, "Pool",
           with(unit_strides, {{"border", "VALID"}, {"width", 2}, {"height", 1}}));
  EXPECT_THAT(file.run({-2, -3}).data, ElementsAre(-2, -2));
}

TEST(Tflite, StridedSlicesHonourEveryMask) {
  TfliteFile file({2, 2, 3});  // x[-1, ..., None, ::-2]
  file.add(
      "STRIDED_SLICE", {0, file.list({-1, 0, 0, 0}), file.list({0, 0, 0, 0}), file.list({1, 1, 1, -2})},
      "StridedSlice",
      {{"shrink_mask", 1}, {"ellipsis_mask", 2}, {"new_axis_mask", 4}, {"begin_mask", 8}, {"end_mask", 8}});
  EXPECT_EQ(file.run({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), (FloatTensor{{2, 1, 2}, {8, 6, 11, 9}}));
}

TEST(Tflite, ResizesInEachCoordinateMode) {
  const auto resized = [](const char* code, const char* kind, const Json& options) {
    TfliteFile file({1, 1, 2, 1});
    file.add(code, {0, file.list({1, 3})}, kind, options);
    return file.run({0, 6}).data;
  };
  EXPECT_THAT(resized("RESIZE_BILINEAR", "Bilinear", {{"half_pixel", false}}),
              Pointwise(FloatNear(1e-5), Floats{0, 4, 6}));
  EXPECT_THAT(resized("RESIZE_BILINEAR", "Bilinear", {{"half_pixel", true}}),
              Pointwise(FloatNear(1e-5), Floats{0, 3, 6}));
  EXPECT_THAT(resized("RESIZE_NEAREST_NEIGHBOR", "Nearest", {{"half_pixel", false}}), ElementsAre(0, 0, 6));
  EXPECT_THAT(resized("RESIZE_NEAREST_NEIGHBOR", "Nearest", {{"align_corners", true}}), ElementsAre(0, 6, 6));
}

TEST(Tflite, FoldsShapesOfADynamicBatch) {
  TfliteFile file({1, 2, 3});
  file[0]["signature"] = {-1, 2, 3};
  const int shape = file.add("SHAPE", {0});
  file[shape]["type"] = "INT32";
  const int reversed = file.add("REVERSE_V2", {shape, file.list({0})});
  file[reversed].update({{"type", "INT32"}, {"shape", Shape{3}}});
  file.add("RESHAPE", {0, reversed});
  EXPECT_THAT(file.run(Floats(6)).shape, ElementsAre(3, 2, 1));
  const Graph batched = file.imported({.input_shapes = {{"", {5, 2, 3}}}});
  EXPECT_THAT(batched.shape(batched.outputs[0].value), ElementsAre(3, 2, 5));
  EXPECT_EQ(batched.outputs[0].name, "y");
}

TEST(Tflite, DecodesHalvesNibblesAndSparseBlocks) {
  const auto decoded = [](const char* code, const std::function<int(TfliteFile&)>& constant) {
    TfliteFile file({1});
    file.add("ADD", {0, file.add(code, {constant(file)})});
    return file.run({0}).data;
  };
  const auto halves = [](TfliteFile& file) {
    return file.constant<uint16_t>("FLOAT16", {2}, {0x3C00, 0xC100});
  };
  const auto nibbles = [](TfliteFile& file) {
    const int index = file.constant<uint8_t>("INT4", {3}, {0x9F, 0x07});
    file.quantize(index, "INT4", {2}, {0});
    return index;
  };
  const auto blocks = [](TfliteFile& file) {
    const int index = file.floats({2, 4}, {1, 2, 3, 4});
    file[index]["sparsity"] = Json::parse(R"({"order": [0, 1, 2], "block_axes": [1], "levels": [{"size": 2},
        {"compressed": true, "segments_type": "Ints", "segments": {"values": [0, 1, 2]},
         "indices_type": "Ints", "indices": {"values": [1, 0]}}, {"size": 2}]})");
    return index;
  };
  EXPECT_THAT(decoded("DEQUANTIZE", halves), ElementsAre(1, -2.5));
  EXPECT_THAT(decoded("DEQUANTIZE", nibbles), ElementsAre(-2, -14, 14));
  EXPECT_THAT(decoded("DENSIFY", blocks), ElementsAre(0, 0, 1, 2, 3, 4, 0, 0));
}

TEST(Tflite, QuantizedPortsKeepTheirGrids) {
  const Graph graph = quantized_dense().imported();
  EXPECT_EQ(graph.inputs[0].grid, (Grid{0.5, 3, 8}));
  EXPECT_EQ(graph.outputs[0].grid, (Grid{2, 10 - 128, 8}));
  EXPECT_THAT(quantized_dense().run({1.5, 2}).data, ElementsAre(8, 0));
}

TEST(Tflite, TheGainOfAQuantizedL2NormIsBoundedByItsStep) {
  TfliteFile file({2, 2});
  file.quantize(0, "INT8", {0.5}, {0});
  file.quantize(file.add("L2_NORMALIZATION", {0}), "INT8", {0.125}, {0});
  EXPECT_THAT(file.run({0, -0.5, 0, 0}).data, ElementsAre(0, -1, 0, 0));
  const auto floors_the_sum = [](const Node& node) {
    const auto* function = std::get_if<Unary>(&node.op);
    return function && function->kind == Unary::Kind::clip && function->alpha == 0.25F;
  };
  EXPECT_TRUE(std::ranges::any_of(file.imported().nodes, floors_the_sum));
}

TEST(Tflite, NamesAllUnsupportedOperators) {
  TfliteFile file({1, 2});
  const int weights = file.constant<float>("FLOAT32", {2, 2}, {1, 2, 3, 4});
  const int first = file.add("FULLY_CONNECTED", {0, weights}, "Dense", {});
  file[first]["name"] = "features";
  file.add("CUSTOM", {file.add("GATHER", {file.add("CUMSUM", {first}), file.list({0})}, "Gather",
                               {{"batch_dims", 1}})});
  file.file["codes"][3]["custom_name"] = "Mine";
  for (const char* text : {"(CUMSUM)", "(GATHER with batch_dims)", "(custom Mine)", "`outputs=features`"})
    EXPECT_REFUSAL(file.imported(), text);
  EXPECT_EQ(file.imported({.outputs = {"features"}}).outputs.size(), 1);
}

TEST(Tflite, RefusesInconsistentFiles) {
  const std::vector<std::tuple<const char*, Json, const char*>> damage{
      {"/subgraphs/0/tensors/1/quantization/scale/1", -1, "of the tensor 'weights' is -1"},
      {"/subgraphs/0/tensors/3/quantization/scale/0", 0, "of the tensor 'y' is 0"},
      {"/subgraphs/0/tensors/1/quantization", Json::object(), "'weights' has no scale"},
      {"/subgraphs/0/tensors/3/quantization", Json::object(), "'y' has no scale"},
      {"/subgraphs/0/tensors/0/quantization/zero_point/0", 128, "zero point 128 of the tensor 'x'"},
      {"/subgraphs/0/tensors/1/shape/0", 3, "'weights': its data does not match"},
      {"/subgraphs/0/tensors/1/buffer", 9, "uses buffer 9"},
      {"/buffers/1", {{"offset", 100}, {"size", 100000}}, "past the end"},
      {"/subgraphs/0/operators/0/inputs/1", 4, "uses tensor 4"},
      {"/subgraphs/0/operators/0/inputs/1", -1, "input 1 is missing"},
      {"/subgraphs/0/operators/0/code", 1, "uses operator code 1"},
      {"/subgraphs/0/operators/0/options_type", "Add", "options of another operator"},
      {"/subgraphs", Json::array(), "uses subgraph 0"},
      {"/version", 2, "version 2"}};
  for (const auto& [place, value, message] : damage) {
    TfliteFile file = quantized_dense();
    file.file[Json::json_pointer(place)] = value;
    EXPECT_REFUSAL(file.imported(), message) << place;
  }
}

TEST(Tflite, RefusesACutFile) {
  const std::string bytes = quantized_dense().bytes();
  for (size_t size = 0; size + 4 < bytes.size(); ++size)  // The last bytes may be padding.
    EXPECT_REFUSAL(tflite_import::read_model(bytes.substr(0, size)), "cut short");
}

TEST(Tflite, IsChosenByTheEndingInAnyCase) {
  const TemporaryFolder folder;
  write_file(folder.path() / "model.TFLite", quantized_dense().bytes());
  EXPECT_EQ(import_model(folder.path() / "model.TFLite").outputs[0].name, "y");
  EXPECT_REFUSAL(import_model(folder.path() / "model.TFLite", {.weights = "a.weights"}),
                 "`weights` is for a Darknet");
}

TEST(Tflite, TheManualNamesEachOperatorOnce) {
  std::multiset<std::string> documented, translated;
  const std::regex name("`([A-Z]\\w+)`");
  std::istringstream page(read_file(NNGEN_SOURCE_DIR "/docs/model-files.md"));
  for (std::string line; std::getline(page, line);) {
    if (!line.starts_with("| `")) continue;
    const std::string cell = line.substr(0, line.find('|', 1));
    documented.insert(std::sregex_token_iterator(cell.begin(), cell.end(), name, 1), {});
  }
  for (const auto& [type, translator] : tflite_import::all_translators())
    translated.insert(boost::replace_first_copy(type, "custom ", ""));
  EXPECT_EQ(documented, translated);
}

}  // namespace
}  // namespace nngen
