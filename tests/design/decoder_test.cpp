#include "design/decoder.h"

#include <nlohmann/json.hpp>

#include "tests/support/refusal.h"

namespace nngen {
namespace {

struct ListPort {
  std::string name;
  Shape shape;
  ElementType type = ElementType::float32;
};

nlohmann::json decoder_of_lists(const std::vector<ListPort>& ports, const std::string& asked = "") {
  Graph graph;
  graph.add_input("images", {1, 3, 32, 64});
  for (const ListPort& port : ports) {
    graph.outputs.push_back({port.name, static_cast<ValueId>(graph.values.size()), port.type});
    graph.values.push_back({port.name, port.shape});
  }
  const std::string text = choose_decoder(graph, choose_image_formats(graph, {}), {}, asked, {});
  return text.empty() ? nlohmann::json() : nlohmann::json::parse(text);
}

TEST(Decoder, KnowsTorchvisionsListsOfAnyLength) {
  const auto decoder =
      decoder_of_lists({{"boxes", {-1, 4}}, {"scores", {-1}}, {"labels", {-1}, ElementType::int64}});
  EXPECT_EQ(decoder["kind"], "nms");
  EXPECT_EQ(decoder["outputs"]["labels"], "labels");
  EXPECT_EQ(decoder["input"]["width"], 64);
  EXPECT_THAT(decoder_summary(decoder.dump()), ::testing::HasSubstr("nms, by the outputs' shapes"));
}

TEST(Decoder, AsksWhichEdgeOtherListsStartWith) {
  const std::vector<ListPort> ports{{"a", {-1}, ElementType::int64}, {"b", {-1, 4}}, {"c", {-1}}};
  EXPECT_THAT(decoder_summary(decoder_of_lists(ports).dump()),
              ::testing::HasSubstr("--decoder nms or --decoder nms-yxyx"));
  EXPECT_EQ(decoder_of_lists(ports, "nms-yxyx")["outputs"],
            nlohmann::json({{"labels", "a"}, {"boxes", "b"}, {"scores", "c"}}));
  EXPECT_REFUSAL(decoder_of_lists(ports, "yolov5"), "try `decoder=nms` or `decoder=nms-yxyx`");
}

TEST(Decoder, TakesATableOfAnyLengthOnlyAsFinalBoxes) {
  const std::vector<ListPort> ports{{"rows", {1, -1, 6}}};
  EXPECT_EQ(decoder_of_lists(ports)["choices"], nlohmann::json({"yolov10", "nms"}));
  EXPECT_REFUSAL(decoder_of_lists(ports, "yolox"), "1 x cells");
}

TEST(Decoder, LeavesOtherListsAlone) {
  EXPECT_TRUE(decoder_of_lists({{"points", {-1, 2}}, {"scores", {-1}}, {"labels", {-1}}}).is_null());
}

}  // namespace
}  // namespace nngen
