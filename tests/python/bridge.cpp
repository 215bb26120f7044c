// Lets the Python tests reach the tool's own code.
//
//   python_bridge codes DESIGN PATH         prints the region of the first input, as the tool fills it
//   python_bridge board DESIGN LATENCY      runs the Verilog, and answers each line of requests with one line
#include <boost/algorithm/hex.hpp>
#include <iostream>

#include "base/error.h"
#include "design/folder.h"
#include "design/frames.h"
#include "design/port_codes.h"
#include "reference/integer_reference.h"
#include "sim/testbench.h"

namespace nngen {
namespace {

template <typename Value = uint32_t>
Value next() {
  Value value{};
  ensure(static_cast<bool>(std::cin >> value), "a request has all its arguments");
  return value;
}

void print_hex(std::span<const uint8_t> bytes) {
  boost::algorithm::hex(bytes.begin(), bytes.end(), std::ostreambuf_iterator(std::cout));
}

void print_codes(const CompiledDesign& design, const std::string& path) {
  const IntegerGraph& graph = design.graph;
  const Frame frame = read_frames(model_inputs(graph, design.images), {{path}}).frames[0];
  const PortLayout& layout = design.program.inputs[0];
  std::vector<uint8_t> region(layout.region.bytes);
  pack_codes(quantize_inputs(graph, frame)[0], graph.values[graph.inputs[0].value].bits, layout.byte_strides,
             region);
  print_hex(region);
}

void answer(const std::string& request, Testbench& bench, Memory& memory) {
  const uint32_t number = next();
  if (request == "allocate") {
    std::cout << memory.allocate("a buffer", number, true);
  } else if (request == "store") {
    const auto hex = next<std::string>();
    boost::algorithm::unhex(hex, memory.at(number, std::ssize(hex) / 2).data());
  } else if (request == "load") {
    print_hex(memory.at(number, next()));
  } else if (request == "read") {
    std::cout << bench.read_register(number);
  } else if (request == "write") {
    bench.write_register(number, next());
  } else if (request == "tick") {
    for (uint32_t i = 0; i < number; ++i) bench.tick();
    std::cout << bench.irq();
  } else {
    ensure(request == "fail", "a request is known");
    bench.dram().fail_at(number == 0 ? std::nullopt : std::optional(number));
  }
  std::cout << '\n' << std::flush;
}

void serve(const std::filesystem::path& folder, const CompiledDesign& design, int read_latency) {
  DramTiming timing = design.board.dram;
  timing.read_latency = read_latency;
  Memory memory;
  const auto core = verilated_core(folder / design_path::verilog, design.hardware.name);
  Testbench bench(*core, memory, timing, design.hardware.axi_width);
  if (!design.graph.calls.empty()) bench.expect_host_calls();
  for (std::string request; std::cin >> request;) answer(request, bench, memory);
}

}  // namespace
}  // namespace nngen

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const nngen::CompiledDesign design = nngen::load_design(arguments.at(1));
  if (arguments[0] == "codes") {
    nngen::print_codes(design, arguments.at(2));
  } else {
    nngen::serve(arguments[1], design, std::stoi(arguments.at(2)));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
