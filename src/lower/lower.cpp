#include "lower/lower.h"

#include "base/error.h"
#include "base/integers.h"
#include "lower/banding.h"
#include "lower/describe.h"
#include "lower/sizing.h"
#include "lower/task_text.h"
#include "scheduler/kernel_text.h"
#include "scheduler/schedule_text.h"
#include "scheduler/tasks.h"

namespace nngen {
namespace {

constexpr int64_t address_space = int64_t{1} << 32;

void check_size(int64_t bytes, std::string_view what) {
  if (bytes >= address_space) {
    refuse("{} would take {} bytes of DRAM, and addresses have 32 bits; use a smaller input shape", what,
           bytes);
  }
}

// The default map: outputs, inputs, parameters, temporaries.
void map_memory(Program& program, const Schedule& schedule) {
  const auto next_region = [&](const Buffer& buffer, int64_t bytes) {
    const Region region{address_register_of(schedule.graph, buffer), program.map_bytes, bytes};
    program.map_bytes += round_up(bytes, region_alignment);
    return region;
  };
  const auto port_layout = [&](const View& view) {
    const Buffer& buffer = schedule.graph.buffers[view.buffer];
    PortLayout layout{next_region(buffer, buffer.bytes()), view.strides};
    for (int64_t& stride : layout.byte_strides) stride *= buffer.element_bytes;
    return layout;
  };
  for (const View& view : schedule.graph.outputs) program.outputs.push_back(port_layout(view));
  for (const View& view : schedule.graph.inputs) program.inputs.push_back(port_layout(view));
  program.parameters =
      next_region({.kind = Buffer::Kind::constant}, static_cast<int64_t>(program.parameter_image.size()));
  program.temporaries = next_region({.kind = Buffer::Kind::temporary}, schedule.temporaries_bytes);
  check_size(program.map_bytes, "the model");
}

Program lower(const IntegerGraph& graph, const Schedule& schedule, const Hardware& hardware,
              const DramTiming& dram, bool overlap, const StageDump& dump) {
  dump.write(Stage::kernels, [&] { return kernel_graph_text(schedule.graph); });
  dump.write(Stage::schedule, [&] { return schedule_text(schedule, hardware); });
  check_size(schedule.temporaries_bytes, "the temporaries");
  for (const Buffer& buffer : schedule.graph.buffers) check_size(buffer.bytes(), buffer.name);
  const TaskList list = list_tasks(schedule, hardware);
  const Dependencies dependencies = find_dependencies(list.tasks, overlap);
  const std::vector<TaskTime> times = estimate_timeline(schedule, list.tasks, dependencies, hardware, dram);
  dump.write(Stage::tasks, [&] { return task_list_text(schedule.graph, list.tasks, dependencies, times); });
  ParameterImage image = link_image(schedule, list, dependencies, hardware);

  Program program;
  describe_program(program, graph, schedule, hardware, image, list.tasks, times);
  program.parameter_image = std::move(image.bytes);
  stamp_image(program.parameter_image, hardware_id(hardware));
  map_memory(program, schedule);
  return program;
}

int address_registers_needed(const IntegerGraph& graph) {
  return static_cast<int>(graph.inputs.size() + graph.outputs.size()) + 2;
}

}  // namespace

void adopt_memory_map(Lowered& lowered) {
  auto& [hardware, program] = lowered;
  hardware.default_map_bytes = program.map_bytes;
  hardware.default_addresses = {static_cast<uint32_t>(program.temporaries.offset)};
  for (const auto* ports : {&program.outputs, &program.inputs}) {
    for (const PortLayout& port : *ports) hardware.default_addresses.push_back(port.region.offset);
  }
  hardware.default_addresses.push_back(program.parameters.offset);
  hardware.default_addresses.resize(hardware.default_addresses.size() + hardware.spare_registers);
  stamp_image(program.parameter_image, hardware_id(hardware));
}

Lowered size_and_lower(const IntegerGraph& graph, const Board& board, const LoweringOptions& options,
                       const StageDump& dump) {
  if (address_registers_needed(graph) > max_address_registers) {
    refuse("the model has {} inputs and outputs, and the limit is {}; keep fewer with `outputs`",
           graph.inputs.size() + graph.outputs.size(), max_address_registers - 2);
  }
  auto [hardware, schedule, cycles] = size_hardware(graph, board, options);
  Program program = lower(graph, schedule, hardware, board.dram, options.optimisations.overlap, dump);
  hardware.name = options.name;
  Lowered lowered{std::move(hardware), std::move(program)};
  adopt_memory_map(lowered);
  return lowered;
}

Program lower_for(const IntegerGraph& graph, const Hardware& hardware, const DramTiming& dram,
                  const Optimisations& optimisations, const StageDump& dump) {
  check_units(graph, hardware);
  const int registers = static_cast<int>(hardware.default_addresses.size());
  if (address_registers_needed(graph) > registers) {
    refuse(
        "the model has {} inputs and outputs, and hardware '{}' has address registers for {}; build new "
        "hardware, with `all_units` for more",
        graph.inputs.size() + graph.outputs.size(), hardware.name, registers - 2);
  }
  return lower(graph, schedule_for(graph, hardware, dram, optimisations).schedule, hardware, dram,
               optimisations.overlap, dump);
}

Program lower_in_bands(const IntegerGraph& graph, const std::vector<Chain>& chains, const Hardware& hardware,
                       const DramTiming& dram, const Optimisations& optimisations) {
  const Schedule schedule =
      make_schedule(assign_in_bands(graph, chains, hardware, optimisations), hardware, dram, optimisations);
  return lower(graph, schedule, hardware, dram, optimisations.overlap, {});
}

}  // namespace nngen
