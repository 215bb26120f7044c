#include "sim/wrong_kernel.h"

#include "base/error.h"
#include "base/integers.h"
#include "design/port_codes.h"
#include "lower/command_lists.h"
#include "lower/encode.h"
#include "reference/integer_reference.h"
#include "sim/host.h"
#include "sim/loaded_program.h"

namespace nngen {
namespace {

// Hands out a program's commands in runs of layers, each as a program of its own.
class CommandCutter {
 public:
  explicit CommandCutter(const Bytes& image) : lists_(read_command_lists(image)) {}

  CommandLists through(int kernel) {
    const Shape before = taken_;
    CommandLists cut;
    for (int queue = 0; queue < queue_count; ++queue) {
      int64_t& next = taken_[queue];
      for (; next < std::ssize(lists_[queue]) && lists_[queue][next].get("layer") <= kernel; ++next) {
        Command& command = cut[queue].emplace_back(lists_[queue][next]);
        Shape tokens = command.get_each("tokens", queue_count);
        for (int other = 0; other < queue_count; ++other)
          tokens[other] = std::max<int64_t>(tokens[other] - before[other], 0);
        command.set_each("tokens", tokens);
      }
    }
    return cut;
  }

 private:
  CommandLists lists_;
  Shape taken_ = Shape(queue_count);
};

void add_store_from_banks(CommandLists& lists, const StoredValue& stored, const IntegerValue& value,
                          int64_t destination) {
  Transfer transfer{.chip_address = stored.offset};
  transfer.stripes.length = value.bits / 8;
  for (size_t axis = 0; axis < value.shape.size(); ++axis)
    transfer.stripes.length += (value.shape[axis] - 1) * stored.byte_strides[axis];
  Command store = encode_transfer(transfer, 0, destination);
  store.set("opcode", first_opcode + store_queue);
  store.set_each("tokens", {0, std::ssize(lists[load_queue]), std::ssize(lists[compute_queue]), 0});
  lists[store_queue].push_back(std::move(store));
}

std::span<uint8_t> region_from(const LoadedProgram& loaded, int address_register, int64_t offset) {
  const auto region = std::ranges::find(loaded.regions(), address_register, &nngen_region::address_register);
  if (region == loaded.regions().end() || offset > region->bytes)
    refuse("a layer's result lies in no region");
  return std::span(static_cast<uint8_t*>(region->data), region->bytes).subspan(offset);
}

}  // namespace

std::optional<WrongKernel> first_wrong_kernel(const std::filesystem::path& verilog_folder,
                                              const CompiledDesign& design, const CodeFrame& frame,
                                              const Progress& progress) {
  std::vector<CodeTensor> expected(design.graph.values.size());
  run_integer(design.graph, frame, [&](ValueId value, const CodeTensor& codes) { expected[value] = codes; });

  // Room behind the temporaries for a copy of the banks, and behind the parameters for the cut commands.
  Program program = design.program;
  const int64_t copy_offset = round_up(program.temporaries.bytes, region_alignment);
  program.temporaries.bytes = copy_offset + design.hardware.activation_bytes();
  program.parameters.bytes = 2 * round_up(program.parameters.bytes + header_bytes, region_alignment);
  Memory memory;
  LoadedProgram loaded(memory, design.graph, program);
  loaded.set_inputs(frame);
  for (size_t i = 0; i < frame.size(); ++i) loaded.set_input(i, frame[i]);
  const auto core = verilated_core(verilog_folder, design.hardware.name);
  Testbench bench(*core, memory, design.board.dram, design.hardware.axi_width);
  if (!design.graph.calls.empty()) bench.expect_host_calls();
  Host host(bench, memory);

  CommandCutter cutter(program.parameter_image);
  for (int kernel = 0; kernel < std::ssize(program.layers); ++kernel) {
    const std::optional<StoredValue>& stored = program.layers[kernel].result;
    if (!stored || expected[stored->value].data.empty()) continue;
    if (progress)
      progress("Looking for the first wrong layer", static_cast<double>(kernel) / program.layers.size());
    const IntegerValue& value = design.graph.values[stored->value];
    const bool on_chip = stored->address_register == StoredValue::in_banks;
    CommandLists lists = cutter.through(kernel);
    if (on_chip) add_store_from_banks(lists, *stored, value, copy_offset);
    Bytes image = program.parameter_image;
    append_command_lists(image, lists);
    if (std::ssize(image) > program.parameters.bytes) refuse("the command lists of parameters.bin overlap");
    std::ranges::copy(image, region_from(loaded, program.parameters.address_register, 0).begin());
    host.run_frame(program, loaded.regions());

    const auto bytes = on_chip ? region_from(loaded, 0, copy_offset)
                               : region_from(loaded, stored->address_register, stored->offset);
    const CodeTensor actual = unpack_codes(value.shape, value.bits, stored->byte_strides, bytes);
    if (auto element = first_difference(value.name, expected[stored->value], actual))
      return WrongKernel{kernel, *element};
  }
  return std::nullopt;
}

}  // namespace nngen
