#include "sim/axi_checker.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "hardware/hardware.h"

namespace nngen {

void AxiChecker::fail(const std::string& what) const {
  throw CheckError(fmt::format("bus check failed in cycle {}: {}", cycle_, what));
}

bool AxiChecker::is_idle() const {
  return std::ranges::all_of(masters_, [&](const Master& master) { return master.is_idle(before_); });
}

void AxiChecker::observe(const Pins& pins) {
  if (pins.reset_n) {
    for (Master& master : masters_) {
      check_stability(master.name, before_.*master.bus, pins.*master.bus);
      if (pins.irq && !before_.irq && (allows_reads_at_interrupts_ ? master.writes() : !master.is_idle(pins)))
        fail(fmt::format("the interrupt came while {} was still in use", master.name));
      observe_master(master, pins.*master.bus);
    }
    check_stability("saxi", before_.saxi, pins.saxi);
    observe_control(pins.saxi);
  } else if (pins.maxi.requests() || pins.maxi1.requests() || pins.saxi.b.valid || pins.saxi.r.valid ||
             pins.irq) {
    fail("a VALID or the interrupt is high during reset");
  }
  before_ = pins;
  ++cycle_;
}

void AxiChecker::check_stability(const char* name, const AxiBus& before, const AxiBus& now) const {
  const auto check = [&](const char* channel, const auto& earlier, const auto& later) {
    if (!earlier.stalls()) return;
    if (!later.valid) fail(fmt::format("{}_{}valid fell before the transfer", name, channel));
    if (later.payload != earlier.payload) fail(fmt::format("{}_{}* changed while stalled", name, channel));
  };
  check("aw", before.aw, now.aw);
  check("w", before.w, now.w);
  check("b", before.b, now.b);
  check("ar", before.ar, now.ar);
  check("r", before.r, now.r);
}

void AxiChecker::check_request(const char* channel, const AxiAddress& request) const {
  constexpr int incrementing = 1, page_bytes = 4096;
  const auto require = [&](bool condition, const char* fault) {
    if (condition) return;
    fail(fmt::format("the {} burst of {} beats at {} {}", channel, request.beats(),
                     memory_.describe(request.addr), fault));
  };
  require(request.burst == incrementing && request.lock == 0, "is not a plain INCR burst");
  require(1 << request.size == beat_bytes_, "is not of the bus's full width");
  require(request.addr % beat_bytes_ == 0, "is not aligned to the bus's width");
  require(request.beats() <= max_burst_beats, "is too long");
  require(request.addr % page_bytes + request.beats() * beat_bytes_ <= page_bytes, "crosses a 4 KB line");
}

void AxiChecker::check_write_beat(const Master& master) const {
  const AxiAddress& request = master.write_requests.front();
  const AxiWriteBeat& beat = master.write_beats.front();
  if (beat.last != (master.beat_index == request.len)) {
    fail(fmt::format("{}_wlast is {:d} on beat {} of {} of the burst at {}", master.name, beat.last,
                     master.beat_index + 1, request.beats(), memory_.describe(request.addr)));
  }
  if (beat.strb == 0) return;
  // A beat never spans two blocks, and a block starts on a beat, so its last written byte decides.
  const uint32_t last_byte = request.addr + master.beat_index * beat_bytes_ + std::bit_width(beat.strb) - 1;
  if (!memory_.may_write(last_byte, 1)) {
    fail("a write lies outside the outputs and temporaries, at " + memory_.describe(last_byte));
  }
}

void AxiChecker::observe_master(Master& master, const AxiBus& bus) {
  if (bus.ar.fires()) {
    const AxiAddress& request = bus.ar.payload;
    check_request("read", request);
    if (!memory_.may_read(request.addr, request.beats() * beat_bytes_)) {
      fail(fmt::format("a read of {} bytes at {} leaves the regions", request.beats() * beat_bytes_,
                       memory_.describe(request.addr)));
    }
    ++master.open_reads;
  }
  if (bus.r.fires() && bus.r.payload.last) --master.open_reads;

  if (bus.aw.fires()) {
    check_request("write", bus.aw.payload);
    master.write_requests.push_back(bus.aw.payload);
    ++master.open_writes;
  }
  if (bus.w.fires()) master.write_beats.push_back(bus.w.payload);
  for (; !master.write_requests.empty() && !master.write_beats.empty(); master.write_beats.pop_front()) {
    check_write_beat(master);
    master.beat_index = master.write_beats.front().last ? 0 : master.beat_index + 1;
    if (master.beat_index == 0) master.write_requests.pop_front();
  }
  if (bus.b.fires()) --master.open_writes;
}

void AxiChecker::observe_control(const AxiBus& bus) {
  if (bus.b.valid && (control_addresses_ == 0 || control_words_ == 0))
    fail("saxi_bvalid is high without a write");
  if (bus.r.valid && control_reads_ == 0) fail("saxi_rvalid is high without a read");
  // An error response would raise a bus fault in the host's processor.
  if ((bus.b.valid && bus.b.payload.resp != 0) || (bus.r.valid && bus.r.payload.resp != 0)) {
    fail("saxi answered with an error");
  }
  control_addresses_ += bus.aw.fires() - bus.b.fires();
  control_words_ += bus.w.fires() - bus.b.fires();
  control_reads_ += bus.ar.fires() - bus.r.fires();
}

}  // namespace nngen
