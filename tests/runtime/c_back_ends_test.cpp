#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "base/error.h"
#include "design/port_codes.h"
#include "gen/c_driver.h"
#include "io/files.h"
#include "reference/integer_reference.h"
#include "runtime/c/nngen_registers.h"
#include "tools/process.h"

// The generated driver folder, compiled as a user would. Plain files stand in for the Linux devices.
namespace nngen {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr ExternalProgram host_compiler{"cc", "gcc"};
constexpr ExternalProgram cross_compiler{"aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu"};
constexpr const char* buffer_file = "dev/udmabuf-core";
constexpr const char* attributes = "sys/class/u-dma-buf/udmabuf-core/";

template <typename Element>
std::string raw(const std::vector<Element>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Element)};
}

// Both code widths, strides with gaps and out of order, several parts, a scalar and an awkward name.
CompiledDesign awkward_design() {
  CompiledDesign design{
      .board = {.clock_mhz = 100}, .hardware = {.name = "core"}, .images = {std::nullopt, std::nullopt}};
  design.graph.values = {{.shape = {2, 3, 4}}, {.shape = {6}, .bits = 16}, {.shape = {3, 4}, .bits = 16}, {}};
  design.graph.inputs = {
      {{"a\"*/\n\\?\?/é", 0}, {{{0, 0, 0}, {2, 1, 4}, {0.5, -3}}, {{0, 1, 0}, {2, 2, 4}, {1.0 / 255, -128}}}},
      {{"b", 1}, {{{0}, {6}, {0.25, 7}}}}};
  design.graph.outputs = {{{"y", 2}, {{{0, 0}, {3, 1}, {0.1, 5}}, {{0, 1}, {3, 3}, {1e-7 / 3, -900}}}},
                          {{"z", 3}, {{{}, {}, {2, 1}}}}};
  design.program = {.temporaries = {0, 0, 100},
                    .parameters = {5, 0, 64},
                    .inputs = {{{3, 0, 40}, {20, 1, 5}}, {{4, 0, 24}, {4}}},
                    .outputs = {{{1, 0, 32}, {2, 8}}, {{2, 0, 1}, {}}},
                    .map_bytes = 448};
  const std::string header =
      raw<uint32_t>({NNGEN_MAGIC, NNGEN_FORMAT}) + raw<uint64_t>({hardware_id(design.hardware)});
  design.program.parameter_image.assign(header.begin(), header.end());
  design.program.parameter_image.resize(64, 0x5A);
  return design;
}

class CBackEnds : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const char* model : {"other.onnx", "net.onnx"}) {
      for (const auto& [path, text] : c_driver_files(design, {.model_file = model})) put(path, text);
    }
    put("parameters.bin", raw(design.program.parameter_image));
    put("a", raw(inputs[0].data));
    put("b", raw(inputs[1].data));
    put("sys/class/uio/uio0/name", "axi-pmon\n");
    put("sys/class/uio/uio4/name", "core\n");
    put_registers({});
    put(buffer_file, std::string(4096, '\0'));
    for (const auto& [key, text] : std::map<std::string, std::string>{{"phys_addr", "0x0000000070000000\n"},
                                                                      {"size", "4096\n"},
                                                                      {"sync_for_device", ""},
                                                                      {"sync_for_cpu", ""}}) {
      put(attributes + key, text);
    }
  }

  void put(const std::string& path, std::string_view bytes) { write_file(folder.path() / path, bytes); }
  std::string get(const std::string& path) { return read_file(folder.path() / path); }

  void put_registers(const std::map<int, uint32_t>& values) {
    std::vector<uint32_t> words(NNGEN_REGISTER_SPACE_BYTES / 4);
    std::memcpy(words.data(), design.program.parameter_image.data(), NNGEN_HEADER_BYTES);
    for (const auto& [offset, value] : values) words[offset / 4] = value;
    put("dev/uio4", raw(words));
  }

  void compile(const Words& sources, const ExternalProgram& compiler = host_compiler) {
    Words words = {"-std=c99",
                   "-pedantic",
                   "-Wall",
                   "-Wextra",
                   "-Werror",
                   "-Idriver",
                   "-o",
                   "program",
                   "driver/nngen.c",
                   "driver/nngen_network.c",
                   "-I",
                   NNGEN_SOURCE_DIR + std::string("/tests/runtime/standalone")};
    words.insert(words.end(), sources.begin(), sources.end());
    run_program(compiler, words, folder.path());
  }

  // What the program printed, or its error.
  std::string run() {
    try {
      return run_program(
          {"env", "coreutils"},
          {"NNGEN_ROOT=" + folder.path().string(), "./program", "parameters.bin", "a", "b", "y", "z"},
          folder.path());
    } catch (const CheckError& error) {
      return error.what();
    }
  }

  const Words example = {"driver/linux/nngen_linux.c", "driver/linux/example.c"};
  const CompiledDesign design = awkward_design();
  const Frame inputs = {
      {{2, 3, 4}, {0.25,  -0.25, 0.75,  -0.75,  0,   0.1, 0.5,  1,     -1,       2,         0.002, 0.998,
                   65.24, 64.75, -62.5, -62.76, 0.3, 0.7, 1e30, -1e30, INFINITY, -INFINITY, 0.9,   0.4}},
      {{6}, {-0.125, 0.125, -1000.3, 8190, 9000, -9000}}};
  TemporaryFolder folder;
};

TEST_F(CBackEnds, TheExampleConvertsAsTheReferenceDoes) {
  // The regions follow one another: temporaries, inputs, outputs, parameters.
  std::vector<uint8_t> memory(4096, 0xEE);
  const auto pack = [&](const CodeTensor& codes, int bits, const PortLayout& layout, size_t offset) {
    pack_codes(codes, bits, layout.byte_strides, std::span(memory).subspan(offset));
  };
  const CodeFrame outputs = {{{3, 4}, {-32768, 32767, -1, 0, 1, 255, 256, -256, 1234, -1234, 128, -129}},
                             {{}, {-77}}};
  pack(outputs[0], 16, design.program.outputs[0], 256);
  pack(outputs[1], 8, design.program.outputs[1], 320);
  put(buffer_file, raw(memory));
  put_registers({{NNGEN_REG_CYCLES, 4321}});
  compile(example);
  ASSERT_EQ(run(), "4321 cycles\n");

  const CodeFrame codes = quantize_inputs(design.graph, inputs);
  pack(codes[0], 8, design.program.inputs[0], 128);
  pack(codes[1], 16, design.program.inputs[1], 192);
  std::ranges::copy(design.program.parameter_image, memory.begin() + 384);
  EXPECT_EQ(get(buffer_file), raw(memory));
  const Frame reals = dequantize_outputs(design.graph, outputs);
  EXPECT_EQ(get("y"), raw(reals[0].data));
  EXPECT_EQ(get("z"), raw(reals[1].data));

  EXPECT_EQ(get("dev/uio4").substr(NNGEN_REG_ADDRESSES, 24),
            raw<uint32_t>({0x70000000, 0x70000100, 0x70000140, 0x70000080, 0x700000C0, 0x70000180}));
  EXPECT_THAT(get(attributes + std::string("sync_for_device")),
              ::testing::EndsWith("0x0000018000000045\n0x0000008000000035\n0x000000C000000025\n"
                                  "0x0000010000000025\n0x0000014000000015\n"));
  EXPECT_EQ(get(attributes + std::string("sync_for_cpu")), "0x0000010000000029\n0x0000014000000019\n");
}

TEST_F(CBackEnds, TheExampleNamesEachFault) {
  compile(example);
  const auto expect_error = [&](const std::string& path, const std::string& bytes, const std::string& error) {
    const std::string before = get(path);
    put(path, bytes);
    EXPECT_THAT(run(), ::testing::AllOf(HasSubstr("failed"), HasSubstr(error)));
    put(path, before);
  };
  expect_error("sys/class/uio/uio4/name", "core2\n", "core: no UIO device has this name");
  expect_error("sys/class/uio/uio4/name", "fabric\n", "the UIO device 'fabric' holds that line");
  expect_error(attributes + std::string("size"), "447\n", "does not fit");
  expect_error(attributes + std::string("phys_addr"), "0x800000000\n", "below 4 GB");
  expect_error("parameters.bin", get("parameters.bin").substr(0, 63) + "!", "different builds");
  expect_error("b", "short", "b: has the wrong size");
  expect_error("b", raw<float>({0, 0, NAN, 0, 0, 0}), "NaN");
  put_registers({{NNGEN_REG_ID_LOW, 1}});
  EXPECT_THAT(run(), HasSubstr("made for other hardware"));
  put_registers({{NNGEN_REG_ERROR, 2}, {NNGEN_REG_ERROR_ADDRESS, 0x70000100}});
  EXPECT_THAT(run(), ::testing::AllOf(HasSubstr("0x70000100"), HasSubstr("answered a write with an error")));
  std::filesystem::remove(folder.path() / buffer_file);
  EXPECT_THAT(run(), HasSubstr("dev/udmabuf-core: No such file"));
}

TEST_F(CBackEnds, TwoModelsShareALinuxDeviceThatTimesOutAndRecovers) {
  put("main.c", R"(
    #include <stdio.h>
    #include <stdlib.h>
    #include <unistd.h>
    #include "linux/nngen_linux.h"
    #include "net_model.h"
    #include "other_model.h"
    #define EXPECT(condition) if (!(condition)) return puts(#condition)
    int main(void) {
      static nngen_linux board, second;
      nngen_region net[NET_MODEL_REGIONS], other[OTHER_MODEL_REGIONS];
      char image[64];
      EXPECT(fread(image, 1, 64, fopen("parameters.bin", "rb")) == 64);
      EXPECT(nngen_linux_open(&board, getenv("NNGEN_ROOT"), "core") == NNGEN_OK);
      EXPECT(nngen_linux_open(&second, getenv("NNGEN_ROOT"), "core") == NNGEN_SYSTEM_ERROR);
      EXPECT(nngen_load(&board.device, &net_model, image, 64, &board.memory, net) == NNGEN_OK);
      EXPECT(nngen_load(&board.device, &other_model, image, 64, &board.memory, other) == NNGEN_OK);
      EXPECT(other[0].bus_address == net[0].bus_address + NET_MODEL_MAP_BYTES);
      EXPECT(nngen_read_output(&net_model, net, 2, NULL, 1) == NNGEN_BAD_TENSOR);
      EXPECT(nngen_write_input(&net_model, net, 1, NULL, 5) == NNGEN_BAD_TENSOR);

      volatile uint32_t* registers = board.registers;
      EXPECT(nngen_start(&board.device, net, NET_MODEL_REGIONS) == NNGEN_OK);
      registers[NNGEN_REG_BUSY / 4] = 1;
      lseek(board.uio, 4096, SEEK_SET);
      EXPECT(nngen_wait(&board.device, 20000) == NNGEN_TIMEOUT);
      registers[NNGEN_REG_BUSY / 4] = registers[NNGEN_REG_RESET / 4] = 0;
      EXPECT(nngen_reset(&board.device, 1000) == NNGEN_OK && registers[NNGEN_REG_RESET / 4] == 1);
      EXPECT(nngen_run(&board.device, other, OTHER_MODEL_REGIONS, 1000) == NNGEN_OK);
      close(board.sync_for_cpu);
      EXPECT(nngen_run(&board.device, other, OTHER_MODEL_REGIONS, 1000) == NNGEN_SYSTEM_ERROR);
      printf("%s|%s|%s", second.problem, board.problem, net_model.inputs[0].name);
      nngen_linux_close(&board);
      return 0;
    })");
  compile({"driver/linux/nngen_linux.c", "main.c"});
  EXPECT_EQ(run(), "core: the accelerator is in use|u-dma-buf's cache upkeep: Bad file descriptor|" +
                       design.graph.inputs[0].name);
  EXPECT_EQ(get("dev/uio4").substr(4096, 4), raw<uint32_t>({1})) << "the interrupt is armed";
}

TEST_F(CBackEnds, TheInterruptComesFromItsOwnDeviceOrElseFromPynqs) {
  put("main.c", R"(
    #include <fcntl.h>
    #include <unistd.h>
    #include "linux/nngen_linux.h"
    int main(void) {
      static nngen_linux board;
      if (nngen_linux_open(&board, ".", "core")) return 1;
      dup2(open("dev/uio4", O_RDONLY), board.uio); /* A device without an interrupt refuses writes. */
      board.device.platform.wait_for_interrupt(&board, 1000);
      return 0;
    })");
  compile({"driver/linux/nngen_linux.c", "main.c"});
  EXPECT_EQ(run(), "") << "with neither, it polls";
  for (const auto& [device, name] :
       std::map<std::string, std::string>{{"uio1", "fabric"}, {"uio2", "core-irq"}}) {
    put("sys/class/uio/" + device + "/name", name + "\n");
    put("dev/uio1", "");
    put("dev/uio2", "");
    EXPECT_EQ(run(), "");
    EXPECT_EQ(get("dev/" + device), raw<uint32_t>({1})) << name << " is armed";
    EXPECT_EQ(get("dev/uio1") + get("dev/uio2"), raw<uint32_t>({1})) << "and no other";
  }
}

TEST_F(CBackEnds, ABareMetalWaitTimesOutThoughTheTimerStartsStopped) {
  put("main.c", R"(
    #include "nngen_bare_metal.h"
    int main(void) {
      static uint32_t registers[1024];
      nngen_device device;
      if (!fread(registers, 4096, 1, fopen("dev/uio4", "rb")) ||
          nngen_bare_metal_open(&device, (uintptr_t)registers)) return 1;
      const uint64_t before = device.platform.microseconds(NULL);
      if (device.platform.microseconds(NULL) == before) return puts("the timer stands still");
      registers[NNGEN_REG_BUSY / 4] = 1;
      return nngen_reset(&device, 1000) != NNGEN_TIMEOUT;
    })");
  compile({"-DSDT", "main.c"});
  EXPECT_EQ(run(), "");
}

TEST_F(CBackEnds, BareMetalKeepsTheCacheRightAndBothCompileForAarch64) {
  // Linked without relocation, so that the memory lies below 4 GB.
  put("main.c", R"(
    #include "net_model.h"
    #include "nngen_bare_metal.h"
    static uint8_t memory[NET_MODEL_MAP_BYTES] __attribute__((aligned(64)));
    int main(void) {
      static uint32_t registers[1024];
      char image[64];
      nngen_device device;
      nngen_region regions[NET_MODEL_REGIONS];
      nngen_memory dram = nngen_bare_metal_memory(memory, sizeof memory);
      if (!fread(image, 64, 1, fopen("parameters.bin", "rb")) ||
          !fread(registers, 4096, 1, fopen("dev/uio4", "rb"))) return 1;
      printf("%lx\n", (long)memory);
      if (nngen_bare_metal_open(&device, (uintptr_t)registers) ||
          nngen_load(&device, &net_model, image, 64, &dram, regions) ||
          nngen_run(&device, regions, NET_MODEL_REGIONS, 1000)) return 1;
      printf("%x at %llu", registers[0x88 / 4], (unsigned long long)device.platform.microseconds(NULL));
      return 0;
    })");
  compile({"-no-pie", "main.c"});
  const std::string log = run();
  const uint64_t output = std::stoull(log, nullptr, 16) + 256;
  EXPECT_THAT(log, ::testing::EndsWith(fmt::format("flush {0:x}+32\nflush {1:x}+1\ninvalidate {0:x}+32\n"
                                                   "invalidate {1:x}+1\n{0:x} at 1000000000000002",
                                                   output, output + 64)));
  EXPECT_NO_THROW(compile({"-O2", "main.c"}, cross_compiler));
  EXPECT_NO_THROW(compile({"-O2", example[0], example[1]}, cross_compiler));
}

}  // namespace
}  // namespace nngen
