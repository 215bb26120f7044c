`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_burst.vh"
`include "nngen_latencies.vh"

// The AXI write channels: reads each burst's bytes from the banks, and counts a store as done at its last response.
// An error response is reported with its burst's address. An abort still completes every burst that was begun.
module nngen_write_port #(
    parameter AXI_BYTES = 16
) (
    input  wire                         clk_i,
    input  wire                         reset_i,
    input  wire                         abort_i,
    output wire                         idle_o,
    output reg                          error_o,
    output reg  [                 31:0] error_address_o,
    output reg                          done_o,
    input  wire                         burst_valid_i,
    output wire                         burst_ready_o,
    input  wire [`NNGEN_BURST_BITS-1:0] burst_i,
    output wire                         store_valid_o,
    input  wire                         store_ready_i,
    output wire [                 23:0] store_address_o,
    output wire [          AXI_BYTES:0] store_tag_o,
    input  wire [          AXI_BYTES:0] store_tag_i,
    input  wire                         store_grant_i,
    input  wire [      8*AXI_BYTES-1:0] store_data_i,
    output wire [                 31:0] awaddr_o,
    output wire [                  7:0] awlen_o,
    output wire                         awvalid_o,
    input  wire                         awready_i,
    output wire [      8*AXI_BYTES-1:0] wdata_o,
    output wire [        AXI_BYTES-1:0] wstrb_o,
    output wire                         wlast_o,
    output wire                         wvalid_o,
    input  wire                         wready_i,
    input  wire                         berror_i,
    input  wire                         bvalid_i,
    output wire                         bready_o
);
  localparam BEAT_BITS = 9 * AXI_BYTES + 1;

  // Both queues are deeper than the bursts in flight, so neither can fill.
  wire begins = burst_valid_i && burst_ready_o;
  wire [31:0] answered_address, unused_bus_address;
  wire [15:0] mask;
  wire [3:0] unused_target;
  wire answered_last, beat_valid, ends_burst, has_credit, unused_ends_command, unused_idle;
  wire answer_room, answer_due, burst_room, beat_room;
  wire unused = &{1'b0, mask};
  reg answered_q, failed_q;

  nngen_address_channel channel (
      .clk_i(clk_i), .reset_i(reset_i), .abort_i(abort_i), .valid_i(burst_valid_i), .ready_o(burst_ready_o),
      .address_i(burst_i[`NNGEN_BURST_BUS_ADDRESS]), .last_beat_i(burst_i[`NNGEN_BURST_LAST_BEAT]),
      .finished_i(bvalid_i), .idle_o(idle_o),
      .axi_valid_o(awvalid_o), .axi_ready_i(awready_i), .axi_address_o(awaddr_o), .axi_length_o(awlen_o));
  nngen_fifo #(.WIDTH(33), .DEPTH_BITS(4)) unanswered (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(begins), .ready_o(answer_room),
      .data_i({burst_i[`NNGEN_BURST_BUS_ADDRESS], burst_i[`NNGEN_BURST_ENDS_COMMAND]}),
      .valid_o(answer_due), .ready_i(answered_q), .data_o({answered_address, answered_last}));
  nngen_beat_walker #(.AXI_BYTES(AXI_BYTES)) beats (
      .clk_i(clk_i), .reset_i(reset_i), .burst_valid_i(begins), .burst_ready_o(burst_room), .burst_i(burst_i),
      .valid_o(beat_valid), .ready_i(has_credit && store_ready_i), .bus_address_o(unused_bus_address),
      .chip_address_o(store_address_o), .mask_o(mask), .target_o(unused_target), .ends_burst_o(ends_burst),
      .ends_command_o(unused_ends_command));
  assign store_valid_o = beat_valid && has_credit;
  assign store_tag_o   = {ends_burst, mask[AXI_BYTES-1:0]};

  // Bank reads cannot be stopped, so each first reserves its place in the queue behind them.
  wire [AXI_BYTES-1:0] strobes;
  wire [BEAT_BITS-1:0] queued;
  wire arrives, last, queued_valid, queued_ready;
  nngen_credit_counter #(.LIMIT_BITS(4)) places (
      .clk_i(clk_i), .reset_i(reset_i), .take_i(store_valid_o && store_ready_i),
      .return_i(queued_valid && queued_ready), .available_o(has_credit), .idle_o(unused_idle));
  nngen_delay #(.WIDTH(AXI_BYTES + 2), .CYCLES(`NNGEN_BANK_READ_CYCLES)) with_data (
      .clk_i(clk_i), .clear_i(reset_i), .data_i({store_grant_i, store_tag_i}), .data_o({arrives, last, strobes}));

  // Bytes without a strobe are zero on the bus, never leftovers from the banks.
  reg [8*AXI_BYTES-1:0] data;
  integer index;
  always @* begin
    data = 0;
    if (arrives)
      for (index = 0; index < AXI_BYTES; index = index + 1)
        if (strobes[index]) data[8*index+:8] = store_data_i[8*index+:8];
  end

  nngen_fifo #(.WIDTH(BEAT_BITS), .DEPTH_BITS(4)) read_beats (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(arrives), .ready_o(beat_room), .data_i({last, strobes, data}),
      .valid_o(queued_valid), .ready_i(queued_ready), .data_o(queued));
  // A bus port must never be unknown.
  nngen_skid_buffer #(.WIDTH(BEAT_BITS), .CLEARED(BEAT_BITS)) to_bus (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(queued_valid), .ready_o(queued_ready), .data_i(queued),
      .valid_o(wvalid_o), .ready_i(wready_i), .data_o({wlast_o, wstrb_o, wdata_o}));

  assign bready_o = 1'b1;
  always @(posedge clk_i) begin
    answered_q <= !reset_i && bvalid_i;
    failed_q <= berror_i;
    done_o <= !reset_i && answered_q && answered_last && !failed_q && !error_o;
    error_o <= !reset_i && (error_o || (answered_q && failed_q));
    if (!error_o) error_address_o <= answered_address;
  end

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(AXI_BYTES == 4 || AXI_BYTES == 8 || AXI_BYTES == 16, "AXI_BYTES is 4, 8 or 16")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!begins || (answer_room && burst_room), "its queues are deeper than the bursts in flight")
    `NNGEN_ASSERT(!answered_q || answer_due, "each response finds its burst in the queue")
    `NNGEN_ASSERT(!arrives || beat_room, "each bank read has a place in the queue")
  end
`endif
endmodule

`default_nettype wire
