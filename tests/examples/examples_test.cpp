#include "examples/examples.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "passes/simplify.h"
#include "reference/float_reference.h"
#include "tests/import/import_bytes.h"
#include "tests/support/random_tensor.h"

namespace nngen {

TEST(Examples, AreReproducibleAndSayThatTheyAreUntrained) {
  EXPECT_EQ(example_onnx("tiny-cnn"), example_onnx("tiny-cnn"));
  EXPECT_NE(example_onnx("tiny-cnn").find("untrained"), std::string::npos);
  EXPECT_THROW(example_onnx("other"), InputError);
}

TEST(Examples, ActivationsNeitherVanishNorExplode) {
  for (const std::string& name : example_names()) {
    const Graph graph = simplify(import_bytes(example_onnx(name)));
    std::mt19937 random(1);
    const auto check = [&](ValueId value, const FloatTensor& tensor) {
      const auto [least, most] = std::ranges::minmax(tensor.data);
      EXPECT_GT(most - least, 0.2) << name << " " << graph.values[value].name;
      EXPECT_LT(most - least, 40) << name << " " << graph.values[value].name;
    };
    const Frame outputs =
        run_float(graph, {testing::random_tensor(graph.shape(graph.inputs[0].value), random, 0, 1)}, check);
    EXPECT_EQ(outputs[0].shape, name == "yolov3tiny" ? (Shape{2535, 80}) : (Shape{1, 8, 8, 8}));
  }
}

}  // namespace nngen
