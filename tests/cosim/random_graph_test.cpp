#include "tests/support/random_graph.h"

#include <cstdlib>
#include <random>

#include "graph/simplify.h"
#include "quantize/calibrated.h"
#include "tests/support/cosimulation.h"

namespace nngen::testing {
namespace {

uint32_t from_environment(const char* name, uint32_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

IntegerGraph with_random_widths(const Graph& graph, Precision precision, std::mt19937& random) {
  const CalibratedNetwork network =
      calibrate_network(simplify(graph), random_frames(graph, 2, 1), {precision});
  WidthChoice widths{precision};
  for (const FusedLayer& layer : network.plan.layers) {
    widths.weights[layer.output] = random() % 2 == 0 ? 8 : 16;
    widths.values[layer.inputs[0]] = random() % 2 == 0 ? 8 : 16;
  }
  return encode_network(network, widths).graph;
}

// The seed decides everything: graph, precision, switches and bus stalls.
::testing::AssertionResult random_case_is_bit_exact(uint32_t seed, const Hardware& hardware) {
  std::mt19937 random(seed);
  const auto mostly = [&] { return random() % 5 != 0; };
  const Optimisations optimisations{mostly(), mostly(), mostly(), mostly(), mostly(), mostly()};
  const auto precision = mostly() ? Precision::int8 : random() % 2 == 0 ? Precision::w8a16 : Precision::int16;
  SimulationOptions options;
  if (!mostly()) options.stall_seed = seed;
  try {
    const Graph graph = random_graph(seed);
    const IntegerGraph integers =
        mostly() ? quantized(graph, precision) : with_random_widths(graph, precision, random);
    return is_bit_exact(graph, integers, hardware,
                        compile_for(integers, hardware, ultra96_dram(), optimisations), options);
  } catch (const std::exception& error) {
    return ::testing::AssertionFailure() << error.what();
  }
}

// NNGEN_RANDOM_GRAPHS and NNGEN_FIRST_SEED make a longer run, or repeat one case.
void check_random_graphs(const Hardware& hardware, uint32_t default_first_seed) {
  const uint32_t first = from_environment("NNGEN_FIRST_SEED", default_first_seed);
  for (uint32_t seed = first; seed < first + from_environment("NNGEN_RANDOM_GRAPHS", 100); ++seed) {
    EXPECT_TRUE(random_case_is_bit_exact(seed, hardware)) << "seed " << seed;
  }
}

TEST(RandomGraphs, FourLanesTwoSlices) { check_random_graphs(cramped_hardware(), 0); }

TEST(RandomGraphs, EightLanesShortChainsNarrowBusUram) {
  Hardware hardware = cramped_hardware(8, 8, 32, DspKind::dsp48e1);
  hardware.banks_in_uram = true;
  hardware.spare_registers = 13;
  hardware.partial_sums = 128;
  check_random_graphs(hardware, 100'000);
}

TEST(RandomGraphs, SixteenLanesRoomierBanks) {
  Hardware hardware = cramped_hardware(16, 16, 128);
  hardware.bank_words = 256;
  check_random_graphs(hardware, 200'000);
}

}  // namespace
}  // namespace nngen::testing
