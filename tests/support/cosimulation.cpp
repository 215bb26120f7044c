#include "tests/support/cosimulation.h"

#include <span>

#include "gen/verilog.h"
#include "io/files.h"
#include "passes/simplify.h"
#include "reference/integer_reference.h"
#include "tests/support/random_graph.h"

namespace nngen::testing {
namespace {

CodeFrame test_frame(const Graph& graph, const IntegerGraph& integers) {
  return quantize_inputs(integers, random_frames(graph, 1, 2).front());
}

}  // namespace

Hardware cramped_hardware(int lanes, int outputs, int axi_width, DspKind dsp_kind) {
  return {.name = "cramped",
          .dsp_kind = dsp_kind,
          .axi_width = axi_width,
          .lanes = lanes,
          .outputs = outputs,
          .banks = 5,
          .bank_words = 32,
          .weight_rows = 32,
          .units = {true, true, true, true},
          .default_addresses = std::vector<uint32_t>(16),
          .row_operations = true,
          .stacks = outputs > lanes,
          .weight_offsets = true,
          .weight_bits = std::clamp(128 / (lanes * outputs), 1, 8)};
}

Hardware with_two_masters(Hardware hardware) {
  hardware.axi_ports = 2;
  hardware.weight_bits = hardware.fewest_possible_weight_bits();
  return hardware;
}

void give_weights_few_levels(Graph& graph, std::mt19937& random) {
  const std::vector<std::vector<int>> alphabets{{-1, 1},
                                                {0, 1},
                                                {-1, 0, 1},
                                                {-2, -1, 0, 1},
                                                {-3, -1, 1, 3},
                                                {-64, -16, -4, -2, -1, 0, 1, 2, 4, 16, 64},
                                                {-8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7}};
  for (Node& node : graph.nodes) {
    auto* conv = std::get_if<Conv>(&node.op);
    if (conv == nullptr) continue;
    FloatTensor weights = *graph.values[node.inputs[1]].constant;
    const std::vector<int>& levels = alphabets[random() % alphabets.size()];
    const bool has_zero_points = levels.size() == 16 && random() % 2 == 0;
    const size_t row = weights.data.size() / weights.shape[0];
    for (size_t start = 0; start < weights.data.size(); start += row) {
      const float step = (random() % 2 == 0 ? 1.0F : -1.3F) / static_cast<float>(levels.back()) /
                         std::sqrt(static_cast<float>(row));
      const int zero_point = has_zero_points ? static_cast<int>(random() % 9) - 4 : 0;
      for (float& weight : std::span(weights.data).subspan(start, row))
        weight = step * static_cast<float>(levels[random() % levels.size()] - zero_point);
    }
    graph.values[node.inputs[1]].constant = std::make_shared<const FloatTensor>(std::move(weights));
    conv->quantized_weights = true;
  }
}

Hardware large_board_hardware(int outputs) {
  Hardware hardware = cramped_hardware(16, outputs, 128);
  hardware.bank_words = 64;
  hardware.banks_in_uram = hardware.wide_epilogue = true;
  return with_two_masters(hardware);
}

void give_weights_zero_points(Graph& graph, std::mt19937& random) {
  for (Node& node : graph.nodes) {
    auto* conv = std::get_if<Conv>(&node.op);
    if (conv == nullptr) continue;
    FloatTensor weights = *graph.values[node.inputs[1]].constant;
    const size_t row = weights.data.size() / weights.shape[0];
    for (size_t start = 0; start < weights.data.size(); start += row) {
      const auto filter = std::span(weights.data).subspan(start, row);
      const float step =
          std::max(std::abs(std::ranges::max(filter, {}, [](float w) { return std::abs(w); })), 1e-3F) / 160;
      const auto zero_point = static_cast<float>(64 + random() % 128);
      for (float& weight : filter) {
        const float code = std::clamp(std::round(weight / step), -zero_point, 254 - zero_point);
        weight = std::abs(code) == 128 ? 0 : step * code;  // Several of these would need two passes.
      }
    }
    graph.values[node.inputs[1]].constant = std::make_shared<const FloatTensor>(std::move(weights));
    conv->quantized_weights = true;
  }
}

const DramTiming& ultra96_dram() {
  static const DramTiming dram = load_board("ultra96").dram;
  return dram;
}

IntegerGraph quantized(const Graph& graph, Precision precision) {
  return quantize(simplify(graph), random_frames(graph, 2, 1), {.precision = precision});
}

SimulatedFrames simulate_program(const Graph& graph, const IntegerGraph& integers, const Hardware& hardware,
                                 const Program& program, const TestbenchOptions& options) {
  const TemporaryFolder folder;
  for (const auto& [name, text] : verilog_files(hardware)) write_file(folder.path() / name, text);
  return simulate(folder.path(), hardware, ultra96_dram(), integers, program, {test_frame(graph, integers)},
                  options);
}

::testing::AssertionResult is_bit_exact(const Graph& graph, const IntegerGraph& integers,
                                        const Hardware& hardware, const Program& program,
                                        const TestbenchOptions& options) {
  const CodeFrame actual = simulate_program(graph, integers, hardware, program, options).outputs.front();
  const CodeFrame expected = run_integer(integers, test_frame(graph, integers));
  for (size_t output = 0; output < expected.size(); ++output) {
    const auto [wanted, got] = std::ranges::mismatch(expected[output].data, actual[output].data);
    if (wanted == expected[output].data.end()) continue;
    auto failure = ::testing::AssertionFailure()
                   << "output " << output << ", element " << wanted - expected[output].data.begin() << ": "
                   << *got << " for " << *wanted;
    for (const KernelPlan& layer : program.layers) {
      failure << "\n  " << layer.kind << " " << ::testing::PrintToString(layer.shape) << " in tiles of "
              << layer.tile;
    }
    return failure;
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult is_bit_exact(const Graph& graph, const Hardware& hardware, Precision precision,
                                        const Optimisations& optimisations, const TestbenchOptions& options) {
  const IntegerGraph integers = quantized(graph, precision);
  return is_bit_exact(graph, integers, hardware, lower_for(integers, hardware, ultra96_dram(), optimisations),
                      options);
}

}  // namespace nngen::testing
