`default_nettype none

// Reads the epilogue's second tensor as 16-bit lanes. Vectors of 16 bits come at most every other cycle.
module nngen_operand_reader #(
    parameter ADDRESS_BITS = 17,
    parameter LANES        = 16
) (
    input  wire                    clk_i,
    input  wire                    enable_i,
    input  wire                    wide_i,
    input  wire                    splat_i,         // Every lane takes the first element.
    input  wire                    single_i,        // That element is all that is read.
    input  wire                    valid_i,
    input  wire [ADDRESS_BITS-1:0] address_i,
    output reg                     read_valid_o,
    output reg  [ADDRESS_BITS-1:0] read_address_o,
    input  wire [     8*LANES-1:0] read_data_i,
    output reg  [    16*LANES-1:0] operands_o
);
  localparam [31:0] HALF_VECTOR = LANES;

  reg [8*LANES-1:0] first_q;
  reg second_q;
  wire [16*LANES-1:0] elements = {read_data_i, first_q};

  always @(posedge clk_i) begin
    second_q <= valid_i && wide_i && !single_i;
    read_valid_o <= valid_i || second_q;
    read_address_o <= valid_i ? address_i : read_address_o + HALF_VECTOR[ADDRESS_BITS-1:0];
    first_q <= read_data_i;
  end

  function [15:0] widened(input [15:0] whole, input [7:0] narrow);
    widened = wide_i ? whole : {{8{narrow[7]}}, narrow};
  endfunction

  integer lane;
  always @(posedge clk_i)
    if (enable_i)
      for (lane = 0; lane < LANES; lane = lane + 1)
        operands_o[16*lane+:16] <= splat_i ? widened(elements[15:0], first_q[7:0]) :
                                             widened(elements[16*lane+:16], first_q[8*lane+:8]);
endmodule

`default_nettype wire
