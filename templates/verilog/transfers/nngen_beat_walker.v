`default_nettype none
`include "nngen_burst.vh"

// Queues bursts and walks their beats: the chip address of each, and which of its bytes count.
module nngen_beat_walker #(
    parameter AXI_BYTES = 16
) (
    input  wire                         clk_i,
    input  wire                         reset_i,
    input  wire                         burst_valid_i,
    output wire                         burst_ready_o,
    input  wire [`NNGEN_BURST_BITS-1:0] burst_i,
    output wire                         valid_o,
    input  wire                         ready_i,
    output wire [                 31:0] bus_address_o,   // Of the burst.
    output wire [                 23:0] chip_address_o,
    output wire [                 15:0] mask_o,
    output wire [                  3:0] target_o,
    output wire                         ends_burst_o,
    output wire                         ends_command_o
);
  localparam [31:0] BEAT_BYTES = AXI_BYTES;

  wire [`NNGEN_BURST_BITS-1:0] next;
  wire next_valid;
  reg [31:0] bus_address_q;
  reg [23:0] chip_address_q;
  reg [3:0] left_q, first_byte_q, last_byte_q, target_q;
  reg valid_q, ends_burst_q, ends_command_q;

  wire takes_next = !valid_q || (ready_i && ends_burst_q);

  nngen_fifo #(.WIDTH(`NNGEN_BURST_BITS), .DEPTH_BITS(4)) bursts (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(burst_valid_i), .ready_o(burst_ready_o), .data_i(burst_i),
      .valid_o(next_valid), .ready_i(takes_next), .data_o(next));

  always @(posedge clk_i) begin
    if (takes_next) begin
      bus_address_q <= next[`NNGEN_BURST_BUS_ADDRESS];
      left_q <= next[`NNGEN_BURST_LAST_BEAT];
      ends_burst_q <= next[`NNGEN_BURST_LAST_BEAT] == 0;
      chip_address_q <= next[`NNGEN_BURST_CHIP_ADDRESS];
      first_byte_q <= next[`NNGEN_BURST_FIRST_BYTE];
      last_byte_q <= next[`NNGEN_BURST_LAST_BYTE];
      target_q <= next[`NNGEN_BURST_TARGET];
      ends_command_q <= next[`NNGEN_BURST_ENDS_COMMAND];
    end else if (ready_i) begin
      left_q <= left_q - 1'b1;
      ends_burst_q <= left_q == 1;
      chip_address_q <= chip_address_q + BEAT_BYTES[23:0];
      first_byte_q <= 0;
    end
    if (reset_i) valid_q <= 1'b0;
    else if (takes_next) valid_q <= next_valid;
  end

  assign valid_o = valid_q;
  assign bus_address_o = bus_address_q;
  assign chip_address_o = chip_address_q;
  assign mask_o = (16'hffff << first_byte_q) & ~(ends_burst_q ? 16'hfffe << last_byte_q : 16'hffff << AXI_BYTES);
  assign target_o = target_q;
  assign ends_burst_o = ends_burst_q;
  assign ends_command_o = ends_burst_q && ends_command_q;
endmodule

`default_nettype wire
