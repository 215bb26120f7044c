// edges FOLDER: builds an edge filter in code, compiles, runs and simulates it, and writes its design folder.
#include <nngen/nngen.h>

#include <iostream>

namespace {

constexpr int64_t side = 8;

nngen::Model edge_filter() {
  nngen::OnnxWriter writer("edges");
  const std::string image = writer.input("image", {1, 1, side, side});
  const std::string slope = writer.node("Conv", {image, writer.floats({{1, 1, 1, 2}, {-1, 1}})});
  writer.output(writer.node("Relu", {slope}, {}, "rise"), {1, 1, side, side - 1});
  return {"edges.onnx", writer.bytes()};
}

nngen::Array stripes() {
  nngen::Array frame{{1, 1, side, side}, {}};
  for (int pixel = 0; pixel < side * side; ++pixel) frame.values.push_back(static_cast<float>(pixel / 2 % 2));
  return frame;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw nngen::InputError("usage: edges FOLDER");
  const nngen::Data frames{{stripes()}};
  nngen::Options options;
  options.board = "ultra96";
  options.calibrate = frames;
  nngen::Diagnostics diagnostics;
  diagnostics.warning = [](std::string_view message) { std::cerr << message << '\n'; };

  nngen::Design design = nngen::compile(edge_filter(), options, diagnostics);
  const nngen::Array rise = design.run(frames).outputs.at("rise");
  std::cout << "first row:" << std::fixed;
  std::cout.precision(2);
  for (int x = 0; x < side - 1; ++x) std::cout << ' ' << rise.values[x];

  const nngen::Simulation simulation = design.simulate(frames);
  std::cout << "\n" << simulation.mismatches << " mismatches in " << simulation.cycles[0] << " cycles\n";
  design.write(argv[1]);
  return simulation.failure.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
