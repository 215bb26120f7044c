#include "gen/verilog.h"
#include "io/files.h"
#include "reference/integer_reference.h"
#include "sim/host.h"
#include "sim/loaded_program.h"
#include "tests/support/cosimulation.h"
#include "tests/support/network.h"
#include "tests/support/random_graph.h"

namespace nngen::testing {
namespace {

// The MatMul's operands lie along the other axis of the input, so both are turned.
Graph turning_product(int64_t rows, int64_t columns) {
  Network net;
  const ValueId x = net.input({2, rows, columns}), turned = net.node(swap_matrix_axes, {x});
  return net.with_outputs({net.node(MatMul{}, {x, turned}), net.node(MatMul{}, {turned, x})});
}

TEST(RowOperations, TurnEverySizeOfRemainderAtBothWidths) {
  for (const auto& [rows, columns] : {std::pair(8, 16), {13, 21}, {2, 70}, {35, 3}, {23, 10}}) {
    for (const Precision precision : {Precision::int8, Precision::w8a16})
      EXPECT_TRUE(is_bit_exact(turning_product(rows, columns), cramped_hardware(), precision))
          << rows << "x" << columns;
  }
}

TEST(RowOperations, AreBuiltOnlyWhereTheyPayAndChangeNoResult) {
  const Board board = load_board("ultra96");
  const LoweringOptions options{.name = "rows", .array = ArrayShape{2, 4, 4}, .fast_enough = 0};
  Network plain;
  const Graph convolution = plain.with_outputs({plain.conv(plain.input({1, 8, 16, 16}), 8, 3)});
  EXPECT_FALSE(size_and_lower(quantized(convolution), board, options).hardware.row_operations);

  Network net;
  const Graph softmax = net.with_outputs({net.node(Softmax{1}, {net.conv(net.input({1, 4, 16, 16}), 7, 1)})});
  const IntegerGraph integers = quantized(softmax);
  EXPECT_TRUE(size_and_lower(integers, board, options).hardware.row_operations);
  const auto run = [&](bool uses_them) {
    return simulate_program(
        softmax, integers, cramped_hardware(),
        lower_for(integers, cramped_hardware(), ultra96_dram(), {.row_operations = uses_them}));
  };
  const SimulatedFrames with = run(true), without = run(false);
  EXPECT_LT(with.cycles.front(), without.cycles.front());
  EXPECT_EQ(with.outputs, without.outputs);
}

// A Relu's zeros are such bytes, and they are what DRAM most often holds.
TEST(ComputedWeights, StaleLowestCodesBesideTheLastColumnChangeNothing) {
  Hardware hardware = cramped_hardware(8, 16);
  hardware.double_clock = true;
  Network net;
  const Graph graph = net.with_outputs({net.node(MatMul{}, {net.input({1, 200, 8}), net.input({1, 8, 5})})});
  const IntegerGraph integers = quantized(graph, Precision::w8a16);
  const Program program = lower_for(integers, hardware, ultra96_dram());
  const TemporaryFolder folder;
  for (const auto& [name, text] : verilog_files(hardware)) write_file(folder.path() / name, text);
  const std::unique_ptr<Core> core = verilated_core(folder.path(), hardware.name, {});
  Memory memory;
  Testbench bench(*core, memory, ultra96_dram(), hardware.axi_width, {});
  LoadedProgram loaded(memory, integers, program);
  const CodeFrame inputs = quantize_inputs(integers, random_frames(graph, 1, 2).front());
  loaded.set_inputs(inputs);
  std::fill_n(static_cast<int8_t*>(loaded.regions().front().data), program.temporaries.bytes, INT8_MIN);
  Host(bench, memory).run_frame(program, loaded.regions());
  EXPECT_EQ(loaded.outputs(), run_integer(integers, inputs));
}

}  // namespace
}  // namespace nngen::testing
