// Shows that co-simulation can fail: each fault here must be caught by the first random graphs.
#include <gmock/gmock.h>

#include "lower/command_lists.h"
#include "tests/cosim/random_case.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"
#include "tests/support/random_graph.h"

namespace nngen::testing {
namespace {

void expect_caught(const RandomBench& bench, const std::string& symptom,
                   Graph (*draw)(uint32_t) = random_graph) {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    const std::string failure = bench.failure(draw(seed), seed);
    if (failure.empty()) continue;
    EXPECT_THAT(failure, ::testing::ContainsRegex(symptom));
    std::cout << "seed " << seed << ": " << failure << "\n";
    return;
  }
  ADD_FAILURE() << "no graph shows the fault";
}

const std::string wrong_code = R"(\] is -?[0-9]+ for)";

void expect_caught_in_verilog(const std::string& module, const std::string& right, const std::string& wrong,
                              const std::string& symptom = wrong_code, Graph (*draw)(uint32_t) = random_graph,
                              const Hardware& hardware = cramped_hardware(4, 4)) {
  RandomBench::Sources sources = verilog_files(hardware);
  std::string& text = sources.at("cramped__" + module + ".v");
  ASSERT_NE(text.find(right), std::string::npos);
  text.replace(text.find(right), right.size(), wrong);
  expect_caught(RandomBench(hardware, sources), symptom, draw);
}

// As if the scheduler had made every command of a queue so.
void expect_caught_in_commands(Queue queue, const std::function<void(Command&)>& spoil,
                               const std::string& symptom = wrong_code) {
  RandomBench bench(cramped_hardware());
  bench.tamper = [&](Program& program) {
    CommandLists lists = read_command_lists(program.parameter_image);
    std::ranges::for_each(lists[queue], spoil);
    append_command_lists(program.parameter_image, lists);
    program.parameters.bytes = std::ssize(program.parameter_image);
  };
  expect_caught(bench, symptom);
}

// Its second tensor stays in the banks, and is longer than one.
Graph residuals_across_banks() {
  Network net;
  const ValueId x = net.relu(net.conv(net.input({1, 3, 5, 5}), 48, 1));
  return net.with_outputs({net.conv(net.relu(net.add(net.conv(x, 48, 1), x)), 4, 1)});
}

auto without_token(Queue other) {
  return [other](Command& command) {
    Shape tokens = command.get_each("tokens", queue_count);
    tokens[other] = 0;
    command.set_each("tokens", tokens);
  };
}

TEST(PlantedFault, AWrongTieInTheRounding) {
  expect_caught_in_verilog("round_shift", "{value_i, 1'b0}", "{value_i, 1'b0} - 1'b1");
}

TEST(PlantedFault, ABorrowLostBetweenThePackedPixels) {
  expect_caught_in_verilog("chain_total", "{19'd0, both[SPLIT-1]}", "20'd0");
}

TEST(PlantedFault, PaddingThatStartsARowLate) {
  expect_caught_in_verilog("padder", "y_q < y_limit_i", "y_q <= y_limit_i");
}

TEST(PlantedFault, ASquareReadFromTheHalfThatIsBeingWritten) {
  expect_caught_in_verilog("transposer", "rows[{read_half_q, held_row}]", "rows[{half_q, held_row}]",
                           wrong_code, random_row_graph);
}

TEST(PlantedFault, AnOperandTooLateForAMixBeforeTheTable) {
  expect_caught_in_verilog("epilogue", "mixes_first ? early_address : late_address", "late_address",
                           wrong_code, random_row_graph);
}

TEST(PlantedFault, AStackWhosePixelsAllLandOnTheFirst) {
  expect_caught_in_verilog("drain", "stack_offset_q + stack_stride_i", "stack_offset_q", wrong_code,
                           random_word_graph, cramped_hardware());
}

TEST(PlantedFault, AnOffsetWithoutItsSign) {
  expect_caught_in_verilog("offset_adder", "{10{offset[7]}}", "10'd0");
}

TEST(PlantedFault, APairOfOperandsThatStaysInItsFirstBank) {
  expect_caught_in_verilog(
      "pair_reader", "next_word[WORD_BITS+:BANK_BITS]", "word_i[WORD_BITS+:BANK_BITS]", wrong_code,
      [](uint32_t) { return residuals_across_banks(); }, large_board_hardware());
}

TEST(PlantedFault, WeightsThatCountAsLoadedBeforeTheSecondMasterHasThem) {
  const Hardware hardware = with_two_masters(cramped_hardware());
  expect_caught_in_verilog("fork_join", "!(oldest_shared && none_finished[1])", "1'b1",
                           "only what was taken is returned", random_graph, hardware);
}

TEST(PlantedFault, PackedWeightsThatFillOnlyTheirFirstWord) {
  expect_caught_in_verilog("weight_widener", "~(3'b111 << doublings)", "3'd0", wrong_code, random_graph,
                           cramped_hardware());
}

TEST(PlantedFault, AnAddressWithdrawnBeforeItIsTaken) {
  expect_caught_in_verilog("address_channel", "issue || (axi_valid_o && !axi_ready_i)", "issue", "maxi");
}

TEST(PlantedFault, AStoreWithoutByteStrobes) {
  expect_caught_in_verilog("write_port", "{ends_burst, mask[AXI_BYTES-1:0]}",
                           "{ends_burst, {AXI_BYTES{1'b1}}}", "a write lies outside");
}

TEST(PlantedFault, ComputingWithoutWaitingForTheLoad) {
  expect_caught_in_commands(compute_queue, without_token(load_queue));
}

TEST(PlantedFault, LoadingOverATileInUse) {
  expect_caught_in_commands(load_queue, without_token(compute_queue));
}

TEST(PlantedFault, ReadingDramBeforeTheStoreHasLanded) {
  expect_caught_in_commands(load_queue, without_token(store_queue));
}

TEST(PlantedFault, AStrideOffByOne) {
  const auto lengthen = [](Command& command) {
    Shape jumps = command.get_each("jumps", 2);
    command.set_modular("jumps", {jumps[0] + 1, jumps[1]});
  };
  expect_caught_in_commands(load_queue, lengthen);
}

TEST(PlantedFault, AnIntervalTooShortToDrainFailsAnAssertion) {
  expect_caught_in_commands(
      compute_queue, [](Command& command) { command.set("interval", 1); },
      R"(cramped__compute_unit\.v:[0-9]+: cramped\.core\.compute_unit assumes that the interval of a command lets each bundle drain$)");
}

TEST(PlantedFault, ATokenThatNeverComes) {
  const auto wait_longer = [](Command& command) {
    Shape tokens = command.get_each("tokens", queue_count);
    ++tokens[compute_queue];
    command.set_each("tokens", tokens);
  };
  expect_caught_in_commands(store_queue, wait_longer, "hangs");
}

}  // namespace
}  // namespace nngen::testing
