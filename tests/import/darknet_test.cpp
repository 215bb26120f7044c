#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <numeric>

#include "import/darknet/read.h"
#include "import/onnx/convert.h"
#include "io/files.h"
#include "io/hash.h"
#include "reference/float_reference.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;
using Floats = std::vector<float>;

std::string weights_file(const Floats& values = {}, const std::vector<int32_t>& header = {0, 2, 5, 64, 0}) {
  return std::string(reinterpret_cast<const char*>(header.data()), 4 * header.size()) +
         (values.empty() ? "" : std::string(reinterpret_cast<const char*>(values.data()), 4 * values.size()));
}

std::string net(int channels, int height, int width) {
  return fmt::format("[net]\nchannels={}\nheight={}\nwidth={}\nmomentum=.9\n", channels, height, width);
}

Graph darknet(const std::string& config, const std::string& weights = weights_file(),
              const ImportOptions& options = {}) {
  return onnx_import::convert_model(darknet_import::read_model(config, weights), options);
}

Floats results(const Graph& graph, const Floats& input) {
  return run_float(graph, {{graph.shape(graph.inputs[0].value), input}})[0].data;
}

const std::string affine = "[convolutional]\nactivation=linear\n";

TEST(Darknet, ReadsBiasScaleMeanVarianceAndThenWeights) {
  const Graph graph = darknet(net(1, 1, 2) + "[convolutional]\nbatch_normalize=1\nactivation=leaky",
                              weights_file({1, 0.02F, 3, 9e-5F, 5}));
  EXPECT_THAT(results(graph, {1, 0}), Pointwise(FloatNear(1e-4), Floats{5, -0.5}));
}

TEST(Darknet, TakesBothHeaders) {
  for (const auto& header : {std::vector<int32_t>{0, 1, 0, 7}, std::vector<int32_t>{1, 0, 0, 7, 0}})
    EXPECT_THAT(results(darknet(net(1, 1, 1) + affine, weights_file({1, 2}, header)), {3}), ElementsAre(7));
}

TEST(Darknet, PadsConvolutionsOnBothSidesWhateverTheStride) {
  const Graph graph = darknet(net(1, 1, 4) + affine + "size=3\nstride=2\npad=1",
                              weights_file({0, 0, 0, 0, 1, 10, 100, 0, 0, 0}));
  EXPECT_THAT(results(graph, {1, 2, 3, 4}), ElementsAre(210, 432));
}

TEST(Darknet, PoolsPadTheEndWithMinusInfinity) {
  EXPECT_THAT(results(darknet(net(1, 1, 3) + "[maxpool]\nsize=2\nstride=1"), {-1, -2, -3}),
              ElementsAre(-1, -2, -3));
  EXPECT_THAT(results(darknet(net(1, 1, 3) + "[maxpool]\nstride=2"), {-1, -2, -3}), ElementsAre(-1, -3));
}

TEST(Darknet, RoutesTakeAGroupOfEachLayer) {
  const Graph graph = darknet(
      net(2, 1, 1) + "[dropout]\n[upsample]\nstride=1\nscale=10\n[route]\nlayers=-1,0\ngroups=2\ngroup_id=1");
  EXPECT_THAT(results(graph, {1, 2}), ElementsAre(20, 2));
}

TEST(Darknet, ShortcutsAddTheChannelsThatBothHave) {
  const std::string layers = net(2, 1, 1) + "[dropout]\n[route]\nlayers=0,0\n[shortcut]\nfrom=0\n";
  EXPECT_THAT(results(darknet(layers), {1, 2}), ElementsAre(2, 4, 1, 2));
  EXPECT_THAT(results(darknet(layers + "[route]\nlayers=0\n[shortcut]\nfrom=-2"), {1, 2}), ElementsAre(3, 6));
}

TEST(Darknet, ShortcutsMeetAtEveryNthPixel) {
  const std::string smaller = net(1, 2, 4) + "[dropout]\n[maxpool]\nstride=2\n";
  const Floats x{1, 2, 3, 4, 5, 6, 7, 8};
  EXPECT_THAT(results(darknet(smaller + "[shortcut]\nfrom=0"), x), ElementsAre(7, 11));
  EXPECT_THAT(results(darknet(smaller + "[route]\nlayers=0\n[shortcut]\nfrom=1"), x),
              ElementsAre(7, 2, 11, 4, 5, 6, 7, 8));
  EXPECT_REFUSAL(darknet(net(1, 2, 4) + "[dropout]\n[avgpool]\n[shortcut]\nfrom=0"), "different ratios");
}

TEST(Darknet, ReorgTakesBlocksOfItsInputsMemory) {
  Floats x(16);
  std::iota(x.begin(), x.end(), 0.0F);
  EXPECT_THAT(results(darknet(net(4, 2, 2) + "[reorg]\nstride=2"), x),
              ElementsAre(0, 2, 8, 10, 1, 3, 9, 11, 4, 6, 12, 14, 5, 7, 13, 15));
  EXPECT_THAT(results(darknet(net(4, 2, 2) + "[reorg3d]\nstride=2"), x),
              ElementsAre(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
  EXPECT_REFUSAL(darknet(net(3, 2, 2) + "[reorg]\nstride=2"), "a multiple of 4 channels");
  EXPECT_REFUSAL(darknet(net(4, 2, 3) + "[reorg]\nstride=2"), "does not divide 3 x 2");
}

TEST(Darknet, ConnectedLayersReadTheirWeightsBeforeTheirNormalization) {
  const Graph graph = darknet(net(1, 1, 2) + "[connected]\nbatch_normalize=1\nactivation=linear",
                              weights_file({1, 10, 100, 6, 10, 4}));
  EXPECT_THAT(results(graph, {1, 2}), Pointwise(FloatNear(1e-2), Floats{601}));
}

TEST(Darknet, CropsTakeTheMiddle) {
  const std::string crop = net(1, 1, 5) + "[crop]\ncrop_width=2\nflip=1\n";
  EXPECT_THAT(results(darknet(crop), {1, 2, 3, 4, 5}), ElementsAre(3, 5));
  EXPECT_THAT(results(darknet(crop + "noadjust=1"), {1, 2, 3, 4, 5}), ElementsAre(2, 3));
}

TEST(Darknet, UpsamplesAndClassifies) {
  EXPECT_THAT(results(darknet(net(1, 1, 2) + "[upsample]\nstride=3"), {1, 2}),
              ElementsAre(1, 1, 1, 2, 2, 2, 1, 1, 1, 2, 2, 2, 1, 1, 1, 2, 2, 2));
  EXPECT_THAT(results(darknet(net(2, 1, 2) + "[avgpool]\n[softmax]\ngroups=1\n[cost]\ntype=sse"),
                      {-1, 1, 0, std::log(9.0F)}),
              Pointwise(FloatNear(1e-6), Floats{0.25, 0.75}));
  EXPECT_THAT(results(darknet(net(1, 1, 2) + "[dropout]\n[avgpool]\n[scale_channels]\nfrom=-2"), {1, 3}),
              ElementsAre(2, 6));
}

TEST(Darknet, Activations) {
  const std::map<std::string, float> at_minus_two{{"mish", -0.25250F},    {"swish", -0.23841F},
                                                  {"logistic", 0.11920F}, {"relu", 0},
                                                  {"hardtan", -1},        {"selu", -1.52009F}};
  for (const auto& [name, value] : at_minus_two) {
    const Graph graph = darknet(net(1, 1, 1) + "[conv]\nactivation=" + name, weights_file({0, 1}));
    EXPECT_NEAR(results(graph, {-2})[0], value, 1e-4) << name;
  }
}

const std::string detector = net(6, 4, 4) +
                             "[maxpool]\nstride=2\n[yolo]\nmask = 1\nanchors = 1,2,  3,4.5,\nnum=2\n" +
                             "classes=1 # cats\nscale_x_y=1.05\njitter=.3\n; a comment\n";

TEST(Darknet, HeadsCarryTheirAnchorsHoweverTheFileWasSaved) {
  const Graph graph = darknet("\xEF\xBB\xBF" + boost::replace_all_copy(detector, "\n", "\r\n"));
  ASSERT_EQ(graph.outputs.size(), 1);
  EXPECT_EQ(graph.outputs[0].name, "head2");
  const DetectionHead head = graph.outputs[0].head.value_or(DetectionHead{});
  EXPECT_THAT(head.anchors, ElementsAre(ElementsAre(3, 4.5)));
  EXPECT_EQ(head.scale_xy, 1.05F);
}

const std::string region = net(6, 4, 4) + "[maxpool]\nstride_x=2\n[region]\nanchors=1.5,3\nclasses=1\n";

TEST(Darknet, HeadsNameTheirKind) {
  const auto head = [](const std::string& config) {
    return darknet(config).outputs[0].head.value_or(DetectionHead{});
  };
  EXPECT_EQ(head(detector).kind, DetectionHead::Kind::yolo);
  EXPECT_EQ(head(detector + "new_coords=1").kind, DetectionHead::Kind::new_coords);
  EXPECT_EQ(head(region + "softmax=1").kind, DetectionHead::Kind::region);
  EXPECT_THAT(head(region + "softmax=1").anchors, ElementsAre(ElementsAre(3, 3)));
}

TEST(Darknet, RefusesWeightsOfAnotherLength) {
  const std::string config = net(1, 1, 1) + affine + affine, whole = weights_file({1, 2, 3, 4});
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_REFUSAL(darknet(config, whole.substr(0, size)), "trained with this .cfg");
  EXPECT_REFUSAL(darknet(config, whole + "more"), "take 36 bytes of weights, and the weights file has 40");
}

TEST(Darknet, RefusesInconsistentFiles) {
  EXPECT_REFUSAL(darknet("text"), "line 1");
  EXPECT_REFUSAL(darknet("[net]\n[dropout]"), "'channels' must be given");
  EXPECT_REFUSAL(darknet(net(1, 1, 1) + "[route]\nlayers=0"), "line 6, layer 'route_0': there is no layer 0");
  EXPECT_REFUSAL(darknet(net(1, 1, 1) + "[maxpool]\nstride=0"), "'stride'");
  EXPECT_REFUSAL(darknet(net(1, 1, 1) + "[maxpool]\nsize=two"), "not 'two'");
  EXPECT_REFUSAL(darknet(net(3, 1, 1) + affine + "groups=2"), "do not make 2 groups");
  EXPECT_REFUSAL(darknet(boost::replace_all_copy(detector, "classes=1", "classes=2")), "need filters=7");
  EXPECT_REFUSAL(darknet(boost::replace_all_copy(detector, "mask = 1", "mask=2")), "anchor 2");
  EXPECT_REFUSAL(darknet(detector + "[maxpool]"), "reads a [yolo] layer");
}

TEST(Darknet, NamesUnsupportedLayersAndBuildsThePartBefore) {
  const std::string config =
      net(1, 1, 1) + affine + "xnor=0\n" + affine + "xnor=1\n[lstm]\n[route]\nlayers=0\n" + affine;
  const std::string weights = weights_file({1, 2, 3, 4, 5, 6, 7, 8, 9});
  for (const char* text : {"([convolutional] with xnor=1)", "([lstm])", "`outputs=convolutional_0`"})
    EXPECT_REFUSAL(darknet(config, weights), text);
  EXPECT_THAT(results(darknet(config, weights, {.outputs = {"convolutional_0"}}), {3}), ElementsAre(7));
  EXPECT_REFUSAL(darknet(region + "softmax=0"), "([region] with softmax=0)");
  EXPECT_REFUSAL(darknet(region + "softmax=1\ntree=9k.tree"), "([region] with a tree of classes)");
}

TEST(Darknet, FindsAndHashesItsWeights) {
  const TemporaryFolder folder;
  const auto config = folder.path() / "net.CFG", other = folder.path() / "best.weights";
  write_file(config, net(1, 1, 1) + affine);
  EXPECT_REFUSAL(import_model(config), "`weights`");
  write_file(folder.path() / "net.weights", weights_file({1, 0}));
  write_file(other, weights_file({2, 0}));
  EXPECT_THAT(results(import_model(config), {0}), ElementsAre(1));
  EXPECT_THAT(results(import_model(config, {.weights = other}), {0}), ElementsAre(2));
  EXPECT_EQ(model_sha256(config, {.weights = other}), sha256_hex(read_file(config) + read_file(other)));
  EXPECT_REFUSAL(import_model(other), "give the .cfg file");
}

}  // namespace
}  // namespace nngen
