`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_burst.vh"
`include "nngen_limits.vh"

// Cuts a run of bytes at any alignment into bursts. None crosses a multiple of the longest, so none crosses 4 KB.
module nngen_burst_splitter #(
    parameter AXI_BYTES = 16
) (
    input  wire                         clk_i,
    input  wire                         reset_i,
    input  wire                         valid_i,
    output wire                         ready_o,
    input  wire [                 31:0] address_i,
    input  wire [                 23:0] chip_address_i,
    input  wire [                 23:0] last_byte_i,     // The run's length minus one.
    input  wire                         last_i,
    input  wire [                  3:0] target_i,
    output wire                         valid_o,
    input  wire                         ready_i,
    output wire [`NNGEN_BURST_BITS-1:0] burst_o
);
  localparam BEAT_BITS = $clog2(AXI_BYTES);
  localparam [31:0] BEAT_MASK = AXI_BYTES - 1;
  localparam [31:0] BURST_MASK = `NNGEN_BURST_BEATS * AXI_BYTES - 1;

  reg [31:0] address_q;
  reg [23:0] chip_address_q, left_q;
  reg [7:0] span_q;  // This burst's bytes, minus one.
  reg [3:0] target_q;
  reg last_q, ends_run_q, measuring_q, offering_q;

  wire [7:0] room = ~address_q[7:0] & BURST_MASK[7:0];
  wire fits = left_q[23:8] == 0 && left_q[7:0] <= room;
  wire [3:0] skip = address_q[3:0] & BEAT_MASK[3:0];
  wire [7:0] end_byte = {4'd0, skip} + span_q;
  wire taken = offering_q && ready_i;

  always @(posedge clk_i)
    if (ready_o) begin
      {address_q, chip_address_q, left_q, last_q, target_q} <= {address_i, chip_address_i, last_byte_i, last_i, target_i};
    end else if (measuring_q) begin
      span_q <= fits ? left_q[7:0] : room;
      ends_run_q <= fits;
    end else if (taken) begin
      address_q <= (address_q | BURST_MASK) + 1'b1;
      chip_address_q <= chip_address_q - ~{16'd0, span_q};
      left_q <= left_q + ~{16'd0, span_q};
    end

  always @(posedge clk_i) begin
    measuring_q <= !reset_i && ((valid_i && ready_o) || (taken && !ends_run_q));
    offering_q  <= !reset_i && (measuring_q || (offering_q && !ready_i));
  end

  wire unused = &{1'b0, end_byte};
  assign ready_o = !measuring_q && !offering_q;
  assign valid_o = offering_q;
  assign burst_o[`NNGEN_BURST_BUS_ADDRESS] = address_q & ~BEAT_MASK;
  assign burst_o[`NNGEN_BURST_LAST_BEAT] = end_byte[BEAT_BITS+:4];
  assign burst_o[`NNGEN_BURST_CHIP_ADDRESS] = chip_address_q - {20'd0, skip};
  assign burst_o[`NNGEN_BURST_FIRST_BYTE] = skip;
  assign burst_o[`NNGEN_BURST_LAST_BYTE] = end_byte[3:0] & BEAT_MASK[3:0];
  assign burst_o[`NNGEN_BURST_TARGET] = target_q;
  assign burst_o[`NNGEN_BURST_ENDS_COMMAND] = last_q && ends_run_q;

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(AXI_BYTES == 4 || AXI_BYTES == 8 || AXI_BYTES == 16, "AXI_BYTES is 4, 8 or 16")
    `NNGEN_ASSERT(`NNGEN_BURST_BEATS <= 16 && (BURST_MASK & (BURST_MASK + 1)) == 0,
                  "the longest burst is a power of two up to 16 beats")
  end
`endif
endmodule

`default_nettype wire
