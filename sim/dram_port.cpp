#include "sim/dram_port.h"

#include <algorithm>

#include "base/error.h"

namespace nngen {

constexpr uint8_t axi_okay = 0, axi_slave_error = 2;

DramPort::DramPort(Memory& memory, const DramTiming& timing, int beat_bytes,
                   const std::optional<StallOptions>& stalls)
    : memory_(memory),
      timing_(timing),
      beat_bytes_(beat_bytes),
      hostile_(stalls.has_value()),
      aw_stalls_(stalls, 0),
      w_stalls_(stalls, 1),
      b_stalls_(stalls, 2),
      ar_stalls_(stalls, 3),
      r_stalls_(stalls, 4),
      late_reads_(stalls, 5),
      reads_(timing.bursts_in_flight),
      writes_(timing.bursts_in_flight),
      taken_beats_(max_burst_beats) {
  ensure(timing.bytes_per_cycle > 0 && timing.line_bytes > 0 && timing.bursts_in_flight > 0,
         "the DRAM timing is positive");
}

DramPort::Burst DramPort::make_burst(const AxiAddress& request) const {
  const uint32_t bytes = request.beats() * beat_bytes_;
  return {.address = request.addr,
          .beats = request.beats(),
          .fails = failing_address_ && *failing_address_ - request.addr < bytes};
}

// Its next beat cannot move before another line is paid for.
bool DramPort::wants_line(const Burst& burst) const { return burst.paid == burst.moved; }

void DramPort::pay_for_line(Burst& burst) {
  busy_cycles_ += timing_.line_bytes / timing_.bytes_per_cycle;
  const int paid_bytes = ++burst.lines_paid * timing_.line_bytes - burst.address % timing_.line_bytes;
  burst.paid = std::min(burst.beats, paid_bytes / beat_bytes_);
}

bool DramPort::serve_line() {
  Burst* const read = !reads_.empty() && reads_.front().due <= now_ ? &reads_.front() : nullptr;
  Burst* const write = write_data_offered_ || !taken_beats_.empty() ? filling_write() : nullptr;
  const bool read_waits = read != nullptr && wants_line(*read);
  const bool write_waits = write != nullptr && wants_line(*write);
  if (busy_cycles_ >= 1 || (!read_waits && !write_waits)) return false;
  const bool serve_write = write_waits && (write_has_turn_ || !read_waits);
  pay_for_line(serve_write ? *write : *read);
  write_has_turn_ = !serve_write;
  return true;
}

void DramPort::drive(AxiBus& bus) {
  drive_read(bus);
  drive_write(bus);
}

void DramPort::drive_read(AxiBus& bus) {
  bus.ar.ready = !ar_stalls_.next() && !reads_.full();
  const bool stalled = r_stalls_.next();
  if (holds_read_beat_) return;

  bus.r.valid = !stalled && !reads_.empty() && !wants_line(reads_.front());
  if (!bus.r.valid) {
    bus.r.payload.data.fill(static_cast<uint8_t>(now_));  // Nothing may rely on data without VALID.
    return;
  }
  const Burst& burst = reads_.front();
  bus.r.payload = {burst.data[burst.moved].data, burst.fails ? axi_slave_error : axi_okay,
                   burst.moved + 1 == burst.beats};
  if (burst.reads_late) {
    std::ranges::copy(memory_.at(burst.address + burst.moved * beat_bytes_, beat_bytes_),
                      bus.r.payload.data.begin());
  }
}

void DramPort::drive_write(AxiBus& bus) {
  bus.aw.ready = !aw_stalls_.next() && !writes_.full();
  // A hostile slave also takes data ahead of its address. That gains no time: the beats wait for their line.
  const Burst* const burst = filling_write();
  const bool has_room = hostile_ ? !taken_beats_.full() : burst != nullptr && !wants_line(*burst);
  bus.w.ready = !w_stalls_.next() && has_room;

  const bool stalled = b_stalls_.next();
  if (holds_response_) return;
  bus.b.valid = !stalled && filled_writes_ > 0 && writes_.front().due <= now_;
  bus.b.payload.resp = bus.b.valid && writes_.front().fails ? axi_slave_error : axi_okay;
}

// The data is that of the moment of the request, which exposes a read that overtakes a write. A hostile
// slave sometimes takes it at the last moment, which exposes a write that overtakes a read.
void DramPort::accept_read(const AxiAddress& request) {
  reads_.push_back(make_burst(request));
  Burst& burst = reads_.back();
  burst.due = now_ + timing_.read_latency;
  burst.reads_late = late_reads_.next();
  const std::span<const uint8_t> source = memory_.at(burst.address, burst.beats * beat_bytes_);
  for (int beat = 0; beat < burst.beats; ++beat) {
    std::ranges::copy(source.subspan(beat * beat_bytes_, beat_bytes_), burst.data[beat].data.begin());
  }
}

void DramPort::move_write_beats() {
  Burst* const burst = filling_write();
  if (taken_beats_.empty() || burst == nullptr || wants_line(*burst)) return;
  burst->data[burst->moved++] = taken_beats_.front();
  taken_beats_.pop_front();
  write_bytes_ += beat_bytes_;
  if (burst->moved < burst->beats) return;
  burst->due = now_ + timing_.write_latency;
  ++filled_writes_;
}

void DramPort::commit(const Burst& burst) {
  for (int index = 0; index < burst.beats; ++index) {
    const AxiWriteBeat& beat = burst.data[index];
    if (beat.strb == 0) continue;
    const std::span<uint8_t> target = memory_.at(burst.address + index * beat_bytes_, beat_bytes_);
    for (int byte = 0; byte < beat_bytes_; ++byte) {
      if ((beat.strb >> byte & 1) != 0) target[byte] = beat.data[byte];
    }
  }
}

void DramPort::clock(const AxiBus& bus) {
  if (bus.r.fires()) {
    read_bytes_ += beat_bytes_;
    if (++reads_.front().moved == reads_.front().beats) reads_.pop_front();
  }
  if (bus.ar.fires()) accept_read(bus.ar.payload);

  if (bus.b.fires()) {
    if (!writes_.front().fails) commit(writes_.front());
    writes_.pop_front();
    --filled_writes_;
  }
  if (bus.aw.fires()) writes_.push_back(make_burst(bus.aw.payload));
  if (bus.w.fires()) taken_beats_.push_back(bus.w.payload);
  move_write_beats();

  write_data_offered_ = bus.w.valid;
  holds_read_beat_ = bus.r.stalls();
  holds_response_ = bus.b.stalls();
  busy_cycles_ = std::max(0.0, busy_cycles_ - 1);
  ++now_;
}

}  // namespace nngen
