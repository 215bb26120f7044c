#pragma once

#include <boost/circular_buffer.hpp>
#include <optional>

#include "hardware/hardware.h"
#include "sim/memory.h"
#include "sim/shim/pins.h"
#include "sim/stalls.h"

namespace nngen {

// The AXI slave behind one master.
//
// Reads and writes share one resource, which serves a line at a time and takes them in turn. A beat moves
// only once its line is paid for, and a line is paid for only when its first beat is next to move, so
// neither idle time nor a waiting master earns credit.
//
// It expects legal requests: AxiChecker sees each cycle first.
class DramPort {
 public:
  DramPort(Memory& memory, const DramTiming& timing, int beat_bytes,
           const std::optional<StallOptions>& stalls);

  // Pays for one line, if a beat waits for that and the resource is free in this cycle.
  bool serve_line();

  // Sets the slave's signals for this cycle. They never depend on the master's in the same cycle.
  void drive(AxiBus& bus);
  // Takes the transfers of this cycle's rising edge.
  void clock(const AxiBus& bus);

  // From now on, bursts that touch this address get SLVERR, and write nothing.
  void fail_at(std::optional<uint32_t> address) { failing_address_ = address; }

  // Whole beats, since the beginning.
  int64_t read_bytes() const { return read_bytes_; }
  int64_t write_bytes() const { return write_bytes_; }

 private:
  struct Burst {
    uint32_t address = 0;
    int beats = 0;
    int paid = 0, moved = 0;  // Beats.
    int lines_paid = 0;
    int64_t due = 0;  // The first cycle for the first read beat, or for the write response.
    bool fails = false;
    bool reads_late = false;
    std::array<AxiWriteBeat, max_burst_beats> data;
  };

  Burst make_burst(const AxiAddress& request) const;
  bool wants_line(const Burst& burst) const;
  void pay_for_line(Burst& burst);
  void drive_read(AxiBus& bus);
  void drive_write(AxiBus& bus);
  void accept_read(const AxiAddress& request);
  void move_write_beats();
  void commit(const Burst& burst);
  Burst* filling_write() { return filled_writes_ < writes_.size() ? &writes_[filled_writes_] : nullptr; }

  Memory& memory_;
  DramTiming timing_;
  int beat_bytes_;
  bool hostile_;
  Stalls aw_stalls_, w_stalls_, b_stalls_, ar_stalls_, r_stalls_, late_reads_;
  std::optional<uint32_t> failing_address_;

  boost::circular_buffer<Burst> reads_, writes_;
  size_t filled_writes_ = 0;                          // The first so many of writes_ have all their data.
  boost::circular_buffer<AxiWriteBeat> taken_beats_;  // Off the bus, not yet in their burst.
  bool write_data_offered_ = false;
  bool holds_read_beat_ = false, holds_response_ = false;

  int64_t now_ = 0;
  double busy_cycles_ = 0;  // Until the shared resource is free.
  bool write_has_turn_ = false;
  int64_t read_bytes_ = 0, write_bytes_ = 0;
};

}  // namespace nngen
