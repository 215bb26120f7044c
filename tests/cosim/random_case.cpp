#include "tests/cosim/random_case.h"

#include <fmt/format.h>

#include <cstdlib>
#include <random>

#include "base/error.h"
#include "design/comparison.h"
#include "graph/shape_rules.h"
#include "lower/banding.h"
#include "passes/passes.h"
#include "passes/simplify.h"
#include "quantize/calibrated.h"
#include "reference/integer_reference.h"
#include "tests/support/cosimulation.h"
#include "tests/support/random_graph.h"

namespace nngen::testing {
namespace {

IntegerGraph with_random_widths(const Graph& graph, Precision precision, std::mt19937& random) {
  const CalibratedNetwork network = calibrate_network(simplify(graph), random_frames(graph, 2, 1),
                                                      {.precision = precision, .table_sqnr_db = 100});
  WidthChoice widths{precision};
  for (const FusedLayer& layer : network.plan.layers) {
    widths.weights[layer.core_result] = random() % 2 == 0 ? 8 : 16;
    widths.values[layer.inputs[0]] = random() % 2 == 0 ? 8 : 16;
  }
  return encode_network(network, widths).graph;
}

Graph tidied(Graph graph) {
  remove_dead_nodes(graph);
  const std::vector<int> uses = count_uses(graph);
  std::erase_if(graph.inputs, [&](const Port& input) { return uses[input.value] == 0; });
  return graph;
}

Graph ending_at(Graph graph, size_t node) {
  graph.outputs = {{"y", graph.nodes[node].output}};
  return tidied(std::move(graph));
}

Graph starting_after(Graph graph, size_t node) {
  const ValueId value = graph.nodes[node].output;
  graph.nodes.erase(graph.nodes.begin() + static_cast<int>(node));
  graph.inputs.push_back({graph.values[value].name, value});
  std::erase_if(graph.outputs, [&](const Port& output) { return output.value == value; });
  return tidied(std::move(graph));
}

// The host takes a node's result, and its readers get the host's answer in its place.
void cut_for_host(Graph& graph, std::mt19937& random) {
  const Node& cut = graph.nodes[random() % graph.nodes.size()];
  const ValueId value = cut.output;
  // A clip may keep a root's or a logarithm's argument positive, which a random answer would not.
  if (const auto* unary = std::get_if<Unary>(&cut.op); unary && unary->kind == Unary::Kind::clip) return;
  if (std::ranges::count(graph.outputs, value, &Port::value) > 0) return;
  const ValueId answer = graph.add_input(fmt::format("answer{}", value), Shape(graph.shape(value)));
  for (Node& node : graph.nodes) std::ranges::replace(node.inputs, value, answer);
  graph.add_output(fmt::format("question{}", value), value);
}

// Each input from `first` on is written by a call, which reads all that is ready by then.
void add_calls(IntegerGraph& graph, int first) {
  for (int input = first; input < std::ssize(graph.inputs); ++input)
    graph.calls.push_back({static_cast<uint32_t>(input), {}, {input}});
  const std::vector<size_t> stages = value_stages(graph, graph.layers, graph.calls);
  for (int output = 0; output < std::ssize(graph.outputs); ++output) {
    const size_t stage = stages[graph.outputs[output].value];
    if (stage < graph.calls.size()) graph.calls[stage].reads.push_back(output);
  }
}

// Such small graphs seldom gain from bands, so they get them by chance.
std::vector<Chain> random_chains(const IntegerGraph& graph, std::mt19937& random) {
  std::vector<Chain> chains;
  for (int index = 0; index < std::ssize(graph.layers) && graph.calls.empty(); ++index) {
    if (!runs_by_rows(graph, graph.layers[index])) continue;
    if (chains.empty() || chains.back().end != index || random() % 6 == 0)
      chains.push_back({index, index, static_cast<int64_t>(2 + random() % 5), random() % 2 == 0});
    ++chains.back().end;
  }
  return chains;
}

}  // namespace

RandomBench::RandomBench(Hardware hardware, const Sources& sources) : hardware_(std::move(hardware)) {
  for (const auto& [name, text] : sources) write_file(verilog_.path() / name, text);
}

std::string RandomBench::failure(const Graph& whole, uint32_t seed) const {
  std::mt19937 random(seed);
  Graph graph = whole;
  for (int cuts = hardware_.host_calls ? random() % 3 : 0; cuts > 0; --cuts) {
    if (graph.inputs.size() + graph.outputs.size() + 4 <= hardware_.default_addresses.size())
      cut_for_host(graph, random);
  }
  const auto mostly = [&] { return random() % 5 != 0; };
  Optimisations optimisations{mostly(), mostly(), mostly(), mostly(), mostly(), mostly(), mostly()};
  std::mt19937 for_units(~seed);
  for (bool* unit : {&optimisations.widen_convs, &optimisations.stacks, &optimisations.wide_epilogue,
                     &optimisations.weight_offsets})
    *unit = for_units() % 8 != 0;
  const auto weight_form = for_units() % 8;
  if (weight_form % 4 == 0) give_weights_zero_points(graph, for_units);
  if (weight_form % 4 == 1) give_weights_few_levels(graph, for_units);
  optimisations.pack_weights = for_units() % 8 != 0;
  const auto precision = mostly() ? Precision::int8 : random() % 2 == 0 ? Precision::w8a16 : Precision::int16;
  TestbenchOptions options;
  if (!mostly() || std::getenv("NNGEN_ALWAYS_STALL") != nullptr) options.stall_seed = seed;
  try {
    IntegerGraph integers =
        mostly() ? quantized(graph, precision) : with_random_widths(graph, precision, random);
    add_calls(integers, static_cast<int>(whole.inputs.size()));
    optimisations.array_shuffles = mostly();
    optimisations.bands = mostly();
    Program program = random() % 3 == 0 ? lower_in_bands(integers, random_chains(integers, random), hardware_,
                                                         ultra96_dram(), optimisations)
                                        : lower_for(integers, hardware_, ultra96_dram(), optimisations);
    if (tamper) tamper(program);
    const CodeFrame inputs = quantize_inputs(integers, random_frames(graph, 1, 2).front());
    const SimulatedFrames simulation =
        simulate(verilog_.path(), hardware_, ultra96_dram(), integers, program, {inputs}, options);
    const auto first = compare_outputs(integers, {run_integer(integers, inputs)}, simulation.outputs).first;
    return first ? fmt::format("{}[{}] is {} for {}", first->output, fmt::join(first->index, ", "),
                               first->actual, first->expected)
                 : "";
  } catch (const InputError& error) {
    return fmt::format("refused: {}", error.what());
  } catch (const std::exception& error) {
    return error.what();
  }
}

Graph shrunk(Graph graph, const std::function<bool(const Graph&)>& fails) {
  const auto size = [](const Graph& each) { return each.nodes.size() + each.outputs.size(); };
  for (size_t node = 0; node < graph.nodes.size();) {
    const size_t before = size(graph);
    for (const auto cut : {ending_at, starting_after}) {
      Graph smaller = cut(graph, node);
      if (smaller.outputs.empty() || smaller.inputs.empty() || size(smaller) >= before || !fails(smaller))
        continue;
      graph = std::move(smaller);
      break;
    }
    node = size(graph) < before ? 0 : node + 1;
  }
  return graph;
}

}  // namespace nngen::testing
