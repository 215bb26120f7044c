`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_limits.vh"

// Drives AR or AW from registers, and limits the bursts in flight. While aborting it starts no new one.
module nngen_address_channel (
    input  wire        clk_i,
    input  wire        reset_i,
    input  wire        abort_i,
    input  wire        valid_i,
    output wire        ready_o,
    input  wire [31:0] address_i,
    input  wire [ 3:0] last_beat_i,
    input  wire        finished_i,
    output wire        idle_o,
    output reg         axi_valid_o,
    input  wire        axi_ready_i,
    output reg  [31:0] axi_address_o,
    output wire [ 7:0] axi_length_o
);
  reg [3:0] length_q;
  wire available;
  wire issue = valid_i && ready_o;

  nngen_credit_counter #(.LIMIT_BITS($clog2(`NNGEN_BURSTS_IN_FLIGHT))) in_flight (
      .clk_i(clk_i), .reset_i(reset_i), .take_i(issue), .return_i(finished_i),
      .available_o(available), .idle_o(idle_o));

  always @(posedge clk_i)
    if (reset_i) begin
      axi_valid_o <= 1'b0;
      {axi_address_o, length_q} <= 0;
    end else begin
      axi_valid_o <= issue || (axi_valid_o && !axi_ready_i);
      if (issue) {axi_address_o, length_q} <= {address_i, last_beat_i};
    end

  assign ready_o = available && !axi_valid_o && !abort_i;
  assign axi_length_o = {4'd0, length_q};

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT((`NNGEN_BURSTS_IN_FLIGHT & (`NNGEN_BURSTS_IN_FLIGHT - 1)) == 0, "the limit is a power of two")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!finished_i || !idle_o, "the bus answers only bursts that are in flight")
  end
`endif
endmodule

`default_nettype wire
