#include "sim/axi_checker.h"

#include <bit>

#include "base/error.h"
#include "hardware/hardware.h"

namespace nngen {

void AxiChecker::fail(const std::string& what) const {
  throw CheckError(fmt::format("bus check failed in cycle {}: {}", cycle_, what));
}

bool AxiChecker::is_idle() const {
  return !before_.maxi.requests() && open_reads_ == 0 && open_writes_ == 0 && write_beats_.empty();
}

void AxiChecker::observe(const Pins& pins) {
  if (pins.reset_n) {
    check_stability("maxi", before_.maxi, pins.maxi);
    check_stability("saxi", before_.saxi, pins.saxi);
    const bool writes = open_writes_ > 0 || !write_beats_.empty();
    const bool is_in_use =
        writes || (!allows_reads_at_interrupts_ && (pins.maxi.requests() || open_reads_ > 0));
    if (pins.irq && !before_.irq && is_in_use) {
      fail("the interrupt came while maxi was still in use");
    }
    observe_master(pins.maxi);
    observe_control(pins.saxi);
  } else if (pins.maxi.requests() || pins.saxi.b.valid || pins.saxi.r.valid || pins.irq) {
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

void AxiChecker::check_write_beat(const AxiAddress& request, const AxiWriteBeat& beat) const {
  if (beat.last != (beat_index_ == request.len)) {
    fail(fmt::format("maxi_wlast is {:d} on beat {} of {} of the burst at {}", beat.last, beat_index_ + 1,
                     request.beats(), memory_.describe(request.addr)));
  }
  if (beat.strb == 0) return;
  // A beat never spans two blocks, and a block starts on a beat, so its last written byte decides.
  const uint32_t last_byte = request.addr + beat_index_ * beat_bytes_ + std::bit_width(beat.strb) - 1;
  if (!memory_.may_write(last_byte, 1)) {
    fail("a write lies outside the outputs and temporaries, at " + memory_.describe(last_byte));
  }
}

void AxiChecker::observe_master(const AxiBus& bus) {
  if (bus.ar.fires()) {
    const AxiAddress& request = bus.ar.payload;
    check_request("read", request);
    if (!memory_.may_read(request.addr, request.beats() * beat_bytes_)) {
      fail(fmt::format("a read of {} bytes at {} leaves the regions", request.beats() * beat_bytes_,
                       memory_.describe(request.addr)));
    }
    ++open_reads_;
  }
  if (bus.r.fires() && bus.r.payload.last) --open_reads_;

  if (bus.aw.fires()) {
    check_request("write", bus.aw.payload);
    write_requests_.push_back(bus.aw.payload);
    ++open_writes_;
  }
  if (bus.w.fires()) write_beats_.push_back(bus.w.payload);
  for (; !write_requests_.empty() && !write_beats_.empty(); write_beats_.pop_front()) {
    check_write_beat(write_requests_.front(), write_beats_.front());
    beat_index_ = write_beats_.front().last ? 0 : beat_index_ + 1;
    if (beat_index_ == 0) write_requests_.pop_front();
  }
  if (bus.b.fires()) --open_writes_;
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
