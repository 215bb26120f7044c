#pragma once

#include <array>
#include <cstdint>

// The top module's ports as plain data: all that the tool and a compiled simulator share.
namespace nngen {

constexpr int max_beat_bytes = 16;
using BeatData = std::array<uint8_t, max_beat_bytes>;  // A narrower bus uses the first bytes.

struct AxiAddress {
  uint32_t addr = 0;
  uint8_t len = 0, size = 0, burst = 0, lock = 0, cache = 0, prot = 0, qos = 0;

  int beats() const { return len + 1; }
  bool operator==(const AxiAddress&) const = default;
};

struct AxiWriteBeat {
  BeatData data{};
  uint16_t strb = 0;
  bool last = false;
  bool operator==(const AxiWriteBeat&) const = default;
};

struct AxiResponse {
  uint8_t resp = 0;
  bool operator==(const AxiResponse&) const = default;
};

struct AxiReadBeat {
  BeatData data{};
  uint8_t resp = 0;
  bool last = false;
  bool operator==(const AxiReadBeat&) const = default;
};

template <typename Payload>
struct AxiChannel {
  Payload payload;
  bool valid = false, ready = false;

  bool fires() const { return valid && ready; }
  bool stalls() const { return valid && !ready; }
};

struct AxiBus {
  AxiChannel<AxiAddress> aw;
  AxiChannel<AxiWriteBeat> w;
  AxiChannel<AxiResponse> b;
  AxiChannel<AxiAddress> ar;
  AxiChannel<AxiReadBeat> r;

  bool fires() const { return aw.fires() || w.fires() || b.fires() || ar.fires() || r.fires(); }
  bool requests() const { return aw.valid || w.valid || ar.valid; }
};

struct Pins {
  bool reset_n = false;
  bool irq = false;
  AxiBus maxi, saxi, maxi1;  // A design with one master leaves the last idle.
};

// What a compiled simulator exports, under the name `shim_symbol`.
struct ShimFunctions {
  // Registers and RAMs start with random contents from `seed`. Only a tracing build uses `trace_path`.
  void* (*create)(int seed, const char* trace_path);
  // One cycle: takes the inputs, gives the outputs as they are just before the rising edge, then clocks.
  // Returns null until the Verilog has run $finish or $stop; then the place, and any assertion that failed.
  const char* (*tick)(void* model, Pins* pins);
  void (*destroy)(void* model);
};

constexpr const char* shim_symbol = "nngen_shim";

// If set, it names a folder in which each simulation leaves its line coverage.
constexpr const char* coverage_variable = "NNGEN_COVERAGE_DIR";

}  // namespace nngen
