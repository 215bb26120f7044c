#include "design/frames.h"

#include <cmath>

#include "design/comparison.h"
#include "design/frame_writer.h"
#include "design/input_spans.h"
#include "io/files.h"
#include "io/npy.h"
#include "tests/support/refusal.h"

namespace nngen {
namespace {

DataSet read_paths(const std::vector<ModelInput>& inputs, const std::vector<std::string>& paths,
                   int64_t most = INT64_MAX) {
  Data data;
  for (const std::string& path : paths) data.push_back({path});
  return read_frames(inputs, data, most);
}

using ::testing::ElementsAre;

class Frames : public ::testing::Test {
 protected:
  static std::vector<ModelInput> input_of(const Shape& shape, const ImageOptions& options = {},
                                          ElementType type = ElementType::float32) {
    Graph graph;
    graph.add_input("x", shape, type);
    return model_inputs(graph, choose_image_formats(graph, options));
  }
  std::string file(const std::string& name, const std::string& bytes) {
    write_file(folder.path() / name, bytes);
    return folder.path() / name;
  }
  std::string counting_array(const Shape& shape, const std::string& name = "a.npy") {
    FloatTensor tensor{shape, std::vector<float>(element_count(shape))};
    std::iota(tensor.data.begin(), tensor.data.end(), 0.0F);
    return file(name, encode_npy(tensor));
  }

  FloatTensor joined_again(const FrameSource& frames) const {
    FrameWriter writer(folder.path(), std::ssize(frames));
    for (size_t index = 0; index < frames.size(); ++index) writer.append(0, frames[index][0]);
    writer.publish(0, "joined.npy");
    return read_npy(folder.path() / "joined.npy");
  }

  TemporaryFolder folder;
};

TEST_F(Frames, AreSplitAndJoinedAlongAxis0) {
  const auto frames = read_paths(input_of({2, 2}), {counting_array({6, 2})}).frames;
  ASSERT_EQ(frames.size(), 3);
  EXPECT_EQ(frames[1][0], (FloatTensor{{2, 2}, {4, 5, 6, 7}}));
  EXPECT_EQ(joined_again(frames), read_npy(folder.path() / "a.npy"));
  EXPECT_THAT(joined_again(read_paths(input_of({1}), {counting_array({9})}, 3).frames).data,
              ElementsAre(0, 3, 6));
  EXPECT_EQ(read_paths(input_of({1, 5}), {counting_array({5})}).frames[0][0].shape, (Shape{1, 5}));
}

TEST_F(Frames, OfTheWrongShapeOrNotFiniteAreRefused) {
  const auto inputs = input_of({1, 3, 4, 5});
  EXPECT_REFUSAL(read_paths(inputs, {counting_array({1, 3, 5, 5})}),
                 "1x3x5x5, but the input 'x' has the shape 1x3x4x5");
  EXPECT_REFUSAL(read_paths(inputs, {counting_array({2, 4, 5, 3})}), "looks NHWC");
  EXPECT_REFUSAL(read_paths(inputs, {counting_array({4, 5, 3})}), "looks NHWC");
  EXPECT_REFUSAL(read_paths(inputs, {counting_array({0, 3, 4, 5})}), "0x3x4x5");
  EXPECT_REFUSAL(read_paths(input_of({2}), {file("b.npy", encode_npy({{2}, {1, NAN}}))}).frames[0],
                 "nan at element 1");
}

TEST_F(Frames, OfSeveralInputsGoByName) {
  const std::vector<ModelInput> inputs = {{"a", {1}}, {"b", {2}}};
  const std::string two = counting_array({2}, "two=2.npy"), four = counting_array({4});
  EXPECT_THAT(read_paths(inputs, {"b=" + four, "a=" + two}).frames[1][1].data, ElementsAre(2, 3));
  EXPECT_REFUSAL(read_paths(inputs, {two}), "NAME=PATH once for each of: a, b");
  EXPECT_REFUSAL(read_paths(inputs, {"a=" + two}), "'b' has no data");
  EXPECT_REFUSAL(read_paths(inputs, {"a=" + two, "b=" + two}), "the same number");
}

TEST_F(Frames, FromImagesFollowLayoutOrderAndNormalisation) {
  const std::string image = file("a.ppm", "P6 2 1 255\n\x0A\x14\x1E\x28\x32\x3C");
  const auto values = [&](const std::vector<ModelInput>& inputs) {
    return read_paths(inputs, {image}).frames[0][0].data;
  };
  EXPECT_THAT(values(input_of({1, 3, 1, 2}, {.mean = {30, 0, 0}, .deviation = {10}, .bgr = true})),
              ElementsAre(0, 3, 2, 5, 1, 4));
  EXPECT_THAT(values(input_of({1, 1, 2, 3}, {.layout = "nhwc"}, ElementType::uint8)),
              ElementsAre(10, 20, 30, 40, 50, 60));
  EXPECT_FLOAT_EQ(values(input_of({1, 3, 1, 2}))[0], 10.0F / 255);
  EXPECT_REFUSAL(values(input_of({1, 640})), "is no picture");
  EXPECT_REFUSAL(input_of({1, 640}, {.bgr = true}), "are for pictures");
  EXPECT_REFUSAL(input_of({1, 3, 4, 4}, {.mean = {1, 2}}), "`mean` has 2 values");
  EXPECT_REFUSAL(input_of({1, 3, 4, 4}, {.deviation = {0}}), "above 0");
}

TEST_F(Frames, FarOutsideTheCalibratedRangeGetAWarning) {
  const IntegerGraph graph{.values = {{"x", {2}}}, .inputs = {{{"x", 0}, {{{0}, {2}, {1.0 / 255, -128}}}}}};
  InputSpans spans;
  spans.add({{{2}, {-0.1F, 1.1F}}});
  EXPECT_THAT(spans.warnings(graph), ElementsAre());
  spans.add({{{2}, {0, 255}}});
  EXPECT_THAT(spans.warnings(graph), ElementsAre(::testing::HasSubstr("spans -0.1 to 255")));
}

TEST_F(Frames, KnowTheirFiles) {
  for (const char* name : {"cat/1.pgm", "cat/2.pgm", "cat-like/1.pgm", "dog/0.pgm"})
    file(name, "P5 1 1 255\nA");
  const DataSet data = read_paths(input_of({2, 1, 1, 1}), {folder.path()});
  EXPECT_THAT(data.pictures_of(1),
              ElementsAre(folder.path() / "cat-like/1.pgm", folder.path() / "dog/0.pgm"));
}

TEST_F(Frames, AreKeptUpToALimit) {
  std::vector<size_t> made;
  const auto make = [&](size_t index) {
    made.push_back(index);
    return Frame{{{1}, {static_cast<float>(index)}}};
  };
  const FrameSource frames = keeping_frames({3, make}, 2 * sizeof(float));
  for (const size_t index : {0, 1, 2, 0, 1, 2}) EXPECT_THAT(frames[index][0].data, ElementsAre(index));
  EXPECT_THAT(made, ElementsAre(0, 1, 2, 2));
}

TEST(Comparison, CountsMismatchesAndLocatesTheFirst) {
  const IntegerGraph graph{.outputs = {{{"y"}}}};
  const CodeFrame right = {{{2, 3}, {1, 2, 3, 4, 5, 6}}}, wrong = {{{2, 3}, {1, 2, 3, 9, 5, 0}}};
  const Comparison comparison = compare_outputs(graph, {right, right}, {right, wrong});
  EXPECT_EQ(comparison.values, 12);
  EXPECT_EQ(comparison.mismatches, 2);
  EXPECT_THAT(comparison.first, ::testing::Optional(::testing::FieldsAre(1, "y", Shape{1, 0}, 4, 9)));
}

}  // namespace
}  // namespace nngen
