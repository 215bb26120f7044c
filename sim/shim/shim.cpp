// Compiled with the Verilated model into a shared library: copies between Pins and the model's ports.
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "Vtop.h"
#include "pins.h"
#include "printing.h"
#include "verilated.h"

#if VM_COVERAGE
#include <unistd.h>

#include "verilated_cov.h"
#endif

#if VM_TRACE_FST
#include "verilated_fst_c.h"
using TraceFile = VerilatedFstC;
#elif VM_TRACE
#include "verilated_vcd_c.h"
using TraceFile = VerilatedVcdC;
#endif

namespace nngen {
namespace {

// Verilator holds a data port as an integer or an array of words, by its width; both are little-endian here.
template <typename Port>
void put(Port& port, const BeatData& data) {
  static_assert(sizeof port <= max_beat_bytes);
  std::memcpy(static_cast<void*>(&port), data.data(), sizeof port);
}

template <typename Port>
BeatData get(const Port& port) {
  BeatData data{};
  std::memcpy(data.data(), &port, sizeof port);
  return data;
}

// The masters differ only in the prefix of their names.
#define DRIVE_MASTER(top, pins, m)               \
  (top).m##_awready = (pins).m.aw.ready;         \
  (top).m##_wready = (pins).m.w.ready;           \
  (top).m##_bresp = (pins).m.b.payload.resp;     \
  (top).m##_bvalid = (pins).m.b.valid;           \
  (top).m##_arready = (pins).m.ar.ready;         \
  put((top).m##_rdata, (pins).m.r.payload.data); \
  (top).m##_rresp = (pins).m.r.payload.resp;     \
  (top).m##_rlast = (pins).m.r.payload.last;     \
  (top).m##_rvalid = (pins).m.r.valid

#define SAMPLE_ADDRESS(top, prefix)                                                                     \
  {                                                                                                     \
    (top).prefix##addr, (top).prefix##len, (top).prefix##size, (top).prefix##burst, (top).prefix##lock, \
        (top).prefix##cache, (top).prefix##prot, (top).prefix##qos                                      \
  }

#define SAMPLE_MASTER(top, pins, m)                                                   \
  (pins).m.aw.payload = SAMPLE_ADDRESS(top, m##_aw);                                  \
  (pins).m.aw.valid = (top).m##_awvalid;                                              \
  (pins).m.w.payload = {get((top).m##_wdata), (top).m##_wstrb, (top).m##_wlast != 0}; \
  (pins).m.w.valid = (top).m##_wvalid;                                                \
  (pins).m.b.ready = (top).m##_bready;                                                \
  (pins).m.ar.payload = SAMPLE_ADDRESS(top, m##_ar);                                  \
  (pins).m.ar.valid = (top).m##_arvalid;                                              \
  (pins).m.r.ready = (top).m##_rready

void drive_masters(auto& top, const Pins& pins) {
  DRIVE_MASTER(top, pins, maxi);
  if constexpr (requires { top.maxi1_rvalid; }) {
    DRIVE_MASTER(top, pins, maxi1);
  }
}

void sample_masters(const auto& top, Pins& pins) {
  SAMPLE_MASTER(top, pins, maxi);
  if constexpr (requires { top.maxi1_rvalid; }) {
    SAMPLE_MASTER(top, pins, maxi1);
  }
}

void drive_control(Vtop& top, const AxiBus& bus) {
  top.saxi_awaddr = bus.aw.payload.addr;
  top.saxi_awprot = bus.aw.payload.prot;
  top.saxi_awvalid = bus.aw.valid;
  put(top.saxi_wdata, bus.w.payload.data);
  top.saxi_wstrb = bus.w.payload.strb;
  top.saxi_wvalid = bus.w.valid;
  top.saxi_bready = bus.b.ready;
  top.saxi_araddr = bus.ar.payload.addr;
  top.saxi_arprot = bus.ar.payload.prot;
  top.saxi_arvalid = bus.ar.valid;
  top.saxi_rready = bus.r.ready;
}

void sample_control(const Vtop& top, AxiBus& bus) {
  bus.aw.ready = top.saxi_awready;
  bus.w.ready = top.saxi_wready;
  bus.b.payload = {top.saxi_bresp};
  bus.b.valid = top.saxi_bvalid;
  bus.ar.ready = top.saxi_arready;
  bus.r.payload = {get(top.saxi_rdata), top.saxi_rresp, true};
  bus.r.valid = top.saxi_rvalid;
}

struct Context : VerilatedContext {
  std::string assertion, stop_reason;
};

// Verilator's callbacks name no model. They belong to the one that runs on this thread.
Context& running_context() { return *static_cast<Context*>(Verilated::threadContextp()); }

// What the Verilog prints besides, such as a user's own $display, goes out as ever.
void hear(std::string_view text) {
  constexpr std::string_view failure = "FAIL: TOP.";  // As in nngen_assertions.vh.
  if (text.starts_with(failure)) {
    running_context().assertion = text.substr(failure.size(), text.find('\n') - failure.size());
  } else {
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
}

// Several assertions may fail in one cycle. The first counts.
void stop_at(std::string_view file, int line) {
  Context& context = running_context();
  if (context.gotFinish()) return;
  context.gotFinish(true);
  context.stop_reason = std::string(file.substr(file.rfind('/') + 1)) + ":" + std::to_string(line);
  if (!context.assertion.empty()) context.stop_reason += ": " + context.assertion;
}

class Model {
 public:
  Model(int seed, [[maybe_unused]] const char* trace_path) {
    constexpr int random_contents = 2;
    context_.threads(1);
    context_.randReset(random_contents);
    context_.randSeed(std::max(seed, 1));  // Verilator takes 0 as "pick a seed".
    context_.fatalOnError(false);
    context_.traceEverOn(VM_TRACE);
    top_ = std::make_unique<Vtop>(&context_);
#if VM_TRACE
    constexpr int all_levels = 99;
    top_->trace(&trace_, all_levels);
    trace_.open(trace_path);
#endif
  }

  ~Model() {
    Verilated::threadContextp(&context_);
    top_->final();
#if VM_COVERAGE
    std::string file = std::string(std::getenv(coverage_variable)) + "/XXXXXX";
    close(mkstemp(file.data()));
    context_.coveragep()->write(file.c_str());
#endif
  }

  const char* tick(Pins& pins) {
    Verilated::threadContextp(&context_);
    top_->RESETN = pins.reset_n;
    drive_masters(*top_, pins);
    drive_control(*top_, pins.saxi);
    settle(false);
    pins.irq = top_->irq;
    sample_masters(*top_, pins);
    sample_control(*top_, pins.saxi);
    settle(true);
    return context_.gotFinish() ? context_.stop_reason.c_str() : nullptr;
  }

 private:
  // Half a cycle of CLK is a whole one of CLK2X, if the design has that port.
  void settle(bool clock) {
    [&](auto& top) {
      if constexpr (requires { top.CLK2X; }) {
        top.CLK2X = 0;
        evaluate();
        top.CLK2X = 1;
      }
    }(*top_);
    top_->CLK = clock;
    evaluate();
  }

  void evaluate() {
    top_->eval();
#if VM_TRACE
    trace_.dump(edges_++);
#endif
  }

  Context context_;
  std::unique_ptr<Vtop> top_;
#if VM_TRACE
  TraceFile trace_;
  uint64_t edges_ = 0;
#endif
};

}  // namespace
}  // namespace nngen

void nngen_print(const char* format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  std::string text(std::vsnprintf(nullptr, 0, format, arguments), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, again);
  va_end(again);
  va_end(arguments);
  nngen::hear(text);
}

// In place of Verilator's own, which print, and may end the process.
void vl_stop(const char* filename, int linenum, const char* /*hier*/) { nngen::stop_at(filename, linenum); }
void vl_finish(const char* filename, int linenum, const char* /*hier*/) { nngen::stop_at(filename, linenum); }

extern "C" [[gnu::visibility("default")]] const nngen::ShimFunctions nngen_shim = {
    [](int seed, const char* trace_path) -> void* { return new nngen::Model(seed, trace_path); },
    [](void* model, nngen::Pins* pins) { return static_cast<nngen::Model*>(model)->tick(*pins); },
    [](void* model) { delete static_cast<nngen::Model*>(model); },
};
