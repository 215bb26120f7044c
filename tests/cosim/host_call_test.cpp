// A frame that pauses for the host, through the registers and through the C driver.
#include "sim/call_replay.h"
#include "tests/cosim/rig.h"

namespace nngen::testing {
namespace {

constexpr uint32_t first_opcode_of_test = 7, second_opcode_of_test = 0x80000001;

// The first layer's result also lives on across both calls.
Graph twice_interrupted_network() {
  Network net;
  const ValueId first = net.relu(net.conv(net.input({1, 3, 12, 12}), 8, 3));
  const ValueId sent = net.conv(first, 4, 1);
  const ValueId second = net.conv(net.input({1, 4, 12, 12}), 8, 3);
  return net.with_outputs({sent, second, net.add(net.conv(net.input({1, 8, 12, 12}), 8, 1), first)});
}

Workload with_calls(Workload work) {
  work.graph.calls = {{first_opcode_of_test, {0}, {1}}, {second_opcode_of_test, {1}, {2}}};
  return work;
}

class HostCalls : public ::testing::Test {
 protected:
  HostCalls() { rig.bench.expect_host_calls(); }

  uint32_t read(uint32_t offset) { return rig.bench.read_register(offset); }

  void wait(int64_t cycles) {
    while (cycles-- > 0) rig.bench.tick();
  }

  void run_until_interrupt() {
    for (int64_t left = 100 * program.estimated_cycles; left > 0 && !rig.bench.irq(); --left)
      rig.bench.tick();
  }

  void start_and_reach_the_first_call() {
    loaded.set_inputs(work.inputs);
    rig.write_addresses(loaded);
    rig.bench.write_register(NNGEN_REG_IRQ_ENABLE, NNGEN_IRQ_OPCODE);
    rig.bench.write_register(NNGEN_REG_START, 1);
    run_until_interrupt();
  }

  void expect_a_right_frame() {
    loaded.set_inputs(work.inputs);
    CallReplay replay(work.graph, loaded, work.inputs);
    Host host(rig.bench, rig.memory);
    host.on_call = [&](uint32_t opcode) { replay.answer(opcode); };
    host.run_frame(program, loaded.regions());
    replay.check_end();
    EXPECT_EQ(loaded.outputs(), work.expected);
  }

  void expect_idle() {
    for (const uint32_t offset : {NNGEN_REG_BUSY, NNGEN_REG_OPCODE, NNGEN_REG_ERROR})
      EXPECT_EQ(read(offset), 0);
    EXPECT_EQ(read(NNGEN_REG_IRQ_STATUS) & NNGEN_IRQ_OPCODE, 0);
    EXPECT_TRUE(rig.bench.bus_is_idle());
  }

  // A driver that polls, and for which a cycle is a microsecond.
  nngen_device open_device() {
    const nngen_platform platform{
        .context = &rig.bench,
        .read_register =
            [](void* bench, uint32_t offset) {
              return static_cast<Testbench*>(bench)->read_register(offset);
            },
        .write_register =
            [](void* bench, uint32_t offset, uint32_t value) {
              static_cast<Testbench*>(bench)->write_register(offset, value);
            },
        .microseconds = [](void* bench) -> uint64_t { return static_cast<Testbench*>(bench)->cycle(); }};
    nngen_device device;
    EXPECT_EQ(nngen_open(&device, &platform), NNGEN_OK);
    return device;
  }

  nngen_status run_with(nngen_device& device, std::function<int(uint32_t)> callback, uint64_t timeout = 0) {
    const auto call = [](void* context, uint32_t opcode) {
      return (*static_cast<decltype(callback)*>(context))(opcode);
    };
    nngen_set_host_callback(&device, callback ? +call : nullptr, &callback);
    loaded.set_inputs(work.inputs);
    return nngen_run(&device, loaded.regions().data(), loaded.regions().size(),
                     timeout > 0 ? timeout : 20 * program.estimated_cycles);
  }

  Rig rig{StallOptions{.seed = 3}};
  Workload work = with_calls(Workload(twice_interrupted_network()));
  Program program = lower_for(work.graph, rig.compiled.hardware, ultra96_dram());
  LoadedProgram loaded{rig.memory, work.graph, program};
};

TEST_F(HostCalls, FollowNNgensProtocol) {
  rig.bench.write_register(NNGEN_REG_RESUME, 1);  // It answers no call, and must not be kept for one.
  start_and_reach_the_first_call();
  for (const HostCall& call : work.graph.calls) {
    EXPECT_EQ(loaded.output(call.reads[0]), work.expected[call.reads[0]]);
    EXPECT_EQ(read(NNGEN_REG_IRQ_STATUS), NNGEN_IRQ_OPCODE);
    rig.bench.write_register(NNGEN_REG_IRQ_ACKNOWLEDGE, NNGEN_IRQ_OPCODE);
    rig.bench.write_register(NNGEN_REG_RESUME, 0);
    const uint32_t cycles = read(NNGEN_REG_CYCLES);
    wait(5000);
    EXPECT_FALSE(rig.bench.irq());
    EXPECT_EQ(read(NNGEN_REG_CYCLES), cycles);
    EXPECT_EQ(read(NNGEN_REG_OPCODE), call.opcode);
    EXPECT_EQ(read(NNGEN_REG_BUSY), 1);
    loaded.set_input(call.writes[0], work.inputs[call.writes[0]]);
    rig.bench.write_register(NNGEN_REG_RESUME, 1);
    EXPECT_EQ(read(NNGEN_REG_OPCODE), 0);
    run_until_interrupt();
  }
  expect_idle();
  EXPECT_EQ(loaded.outputs(), work.expected);
}

TEST_F(HostCalls, AResetEndsOneUnanswered) {
  start_and_reach_the_first_call();
  ASSERT_EQ(read(NNGEN_REG_OPCODE), first_opcode_of_test);
  rig.bench.write_register(NNGEN_REG_RESET, 1);
  rig.poll_until_idle();
  rig.bench.write_register(NNGEN_REG_RESUME, 1);
  expect_idle();
  expect_a_right_frame();
}

TEST_F(HostCalls, ACallbackThatIsMissingFailsOrResetsAbandonsTheFrame) {
  nngen_device device = open_device();
  const auto fail_second = [](uint32_t opcode) { return opcode == second_opcode_of_test ? -1 : 0; };
  const auto reset = [&](uint32_t) { return static_cast<int>(nngen_reset(&device, 100'000)); };
  const std::vector<std::pair<std::function<int(uint32_t)>, nngen_status>> cases{
      {nullptr, NNGEN_NO_CALLBACK}, {fail_second, NNGEN_HOST_FAILED}, {reset, NNGEN_HOST_FAILED}};
  for (const auto& [callback, status] : cases) {
    EXPECT_EQ(run_with(device, callback), status);
    EXPECT_EQ(nngen_wait(&device, 1), NNGEN_NOT_STARTED);
    expect_idle();
    expect_a_right_frame();
  }
}

TEST_F(HostCalls, TheTimeoutLeavesTheHostsTimeOut) {
  nngen_device device = open_device();
  const auto slow = [&](uint32_t) {
    wait(25 * program.estimated_cycles);
    return 0;
  };
  EXPECT_EQ(run_with(device, slow), NNGEN_OK);
  EXPECT_EQ(run_with(device, slow, 100), NNGEN_TIMEOUT);
  while (read(NNGEN_REG_OPCODE) == 0) continue;
  EXPECT_EQ(nngen_reset(&device, 100'000), NNGEN_OK);
  expect_idle();
  expect_a_right_frame();
}

TEST_F(HostCalls, ALoadThatDidNotWaitWouldShow) {
  IntegerGraph careless = work.graph;
  careless.calls[1].writes.clear();
  const Program wrong = lower_for(careless, rig.compiled.hardware, ultra96_dram());
  LoadedProgram other(rig.memory, work.graph, wrong);
  other.set_inputs(work.inputs);
  CallReplay replay(work.graph, other, work.inputs);
  Host host(rig.bench, rig.memory);
  host.on_call = [&](uint32_t opcode) { replay.answer(opcode); };
  host.run_frame(wrong, other.regions());
  EXPECT_NE(other.output(2), work.expected[2]);
}

}  // namespace
}  // namespace nngen::testing
