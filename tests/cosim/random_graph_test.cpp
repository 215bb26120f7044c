#include "tests/support/random_graph.h"

#include <cstdlib>

#include "graph/graph_text.h"
#include "tests/cosim/random_case.h"
#include "tests/support/cosimulation.h"

namespace nngen::testing {
namespace {

uint32_t from_environment(const char* name, uint32_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

// NNGEN_RANDOM_GRAPHS and NNGEN_FIRST_SEED make a longer run, or repeat one case.
void check_random_graphs(const Hardware& hardware, uint32_t default_first_seed) {
  const RandomBench bench(hardware);
  const uint32_t first = from_environment("NNGEN_FIRST_SEED", default_first_seed);
  for (uint32_t seed = first; seed < first + from_environment("NNGEN_RANDOM_GRAPHS", 132); ++seed) {
    const Graph drawn = hardware.wide_epilogue && seed % 3 != 0 ? random_word_graph(seed)
                        : seed % 4 == 3                         ? random_row_graph(seed)
                        : seed % 12 == 5                        ? random_shuffle_graph(seed)
                                                                : random_graph(seed);
    const std::string failure = bench.failure(drawn, seed);
    if (failure.empty()) continue;
    const Graph small = shrunk(drawn, [&](const Graph& graph) {
      const std::string again = bench.failure(graph, seed);
      return !again.empty() && again.starts_with("refused") == failure.starts_with("refused");
    });
    ADD_FAILURE() << "seed " << seed << ": " << bench.failure(small, seed) << ", in\n" << graph_text(small);
  }
}

Hardware with_banks(Hardware hardware, int banks, int words) {
  hardware.banks = banks;
  hardware.bank_words = words;
  return hardware;
}

TEST(RandomGraphs, FourLanesTwoSlices) { check_random_graphs(cramped_hardware(), 0); }

TEST(RandomGraphs, EightLanesShortChainsNarrowBusUram) {
  Hardware hardware = cramped_hardware(8, 8, 32, DspKind::dsp48e1);
  hardware.banks_in_uram = true;
  hardware.spare_registers = 13;
  hardware.partial_sums = 128;
  hardware.host_calls = true;
  hardware.row_operations = false;
  check_random_graphs(hardware, 100'000);
}

TEST(RandomGraphs, SixteenLanesRoomierBanks) {
  check_random_graphs(with_banks(cramped_hardware(16, 16, 128), 5, 256), 200'000);
}

Hardware doubled(Hardware hardware, int pixels) {
  hardware.double_clock = true;
  hardware.pixels = pixels;
  return hardware;
}

TEST(RandomGraphs, EightLanesOnTheDoubledClock) {
  check_random_graphs(doubled(cramped_hardware(8, 16), 2), 500'000);
}

TEST(RandomGraphs, FourPixelsOnTheDoubledClockUram) {
  Hardware hardware = doubled(cramped_hardware(4, 16), 4);
  hardware.banks_in_uram = true;
  check_random_graphs(with_two_masters(hardware), 600'000);
}

TEST(RandomGraphs, WideEpilogueTwoPorts) { check_random_graphs(large_board_hardware(), 900'000); }

// Each piece of hardware costs a compilation, so these are left to the long run.
TEST(RandomGraphs, DISABLED_OneBankPlainMultipliers) {
  check_random_graphs(with_banks(cramped_hardware(4, 4, 128, DspKind::inferred), 1, 512), 300'000);
}

TEST(RandomGraphs, DISABLED_EightSlicesManyBanks) {
  Hardware hardware = with_banks(cramped_hardware(4, 32, 32), 16, 64);
  hardware.weight_rows = 128;
  check_random_graphs(hardware, 400'000);
}

TEST(RandomGraphs, DISABLED_SixteenLanesOnTheDoubledClock) {
  check_random_graphs(doubled(with_banks(cramped_hardware(16, 32, 128), 5, 256), 2), 700'000);
}

TEST(RandomGraphs, DISABLED_FourPixelsOnOneClock) {
  Hardware hardware = cramped_hardware(4, 4);
  hardware.pixels = 4;
  check_random_graphs(hardware, 800'000);
}

TEST(RandomGraphs, DISABLED_TheArrayOfTheKv260) {
  check_random_graphs(doubled(large_board_hardware(64), 4), 1'000'000);
}

TEST(RandomGraphs, ShrinkToTheNodeThatFails) {
  const auto has_softmax = [](const Graph& graph) {
    return std::ranges::any_of(graph.nodes,
                               [](const Node& node) { return std::holds_alternative<Softmax>(node.op); });
  };
  int shrinkings = 0;
  for (uint32_t seed = 0; seed < 50; ++seed) {
    if (!has_softmax(random_graph(seed))) continue;
    const Graph small = shrunk(random_graph(seed), has_softmax);
    EXPECT_EQ(small.nodes.size(), 1) << graph_text(small);
    ++shrinkings;
  }
  EXPECT_GT(shrinkings, 3);
}

}  // namespace
}  // namespace nngen::testing
