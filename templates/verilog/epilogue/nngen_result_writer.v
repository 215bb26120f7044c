`default_nettype none
`include "nngen_assertions.vh"

// Writes a vector of codes to the banks: in one access, or in two if they have 16 bits.
module nngen_result_writer #(
    parameter ADDRESS_BITS = 17,
    parameter LANES        = 16
) (
    input  wire                    clk_i,
    input  wire                    reset_i,
    input  wire                    wide_i,
    input  wire                    valid_i,
    input  wire [ADDRESS_BITS-1:0] address_i,
    input  wire [             4:0] lanes_i,
    input  wire [    16*LANES-1:0] codes_i,
    output reg                     valid_o,
    output reg  [ADDRESS_BITS-1:0] address_o,
    output wire [            15:0] mask_o,
    output wire [           127:0] data_o
);
  localparam [31:0] HALF_VECTOR = LANES;

  reg [8*LANES-1:0] data_q, rest_q;
  reg [2*LANES-1:0] mask_q;
  reg second_q;

  integer lane;
  always @(posedge clk_i)
    if (valid_i) begin
      address_o <= address_i;
      mask_q <= ~({2 * LANES{1'b1}} << (wide_i ? {lanes_i, 1'b0} : {1'b0, lanes_i}));
      {rest_q, data_q} <= codes_i;
      if (!wide_i) for (lane = 0; lane < LANES; lane = lane + 1) data_q[8*lane+:8] <= codes_i[16*lane+:8];
    end else if (second_q) begin
      address_o <= address_o + HALF_VECTOR[ADDRESS_BITS-1:0];
      mask_q <= mask_q >> LANES;
      data_q <= rest_q;
    end

  always @(posedge clk_i) begin
    second_q <= !reset_i && valid_i && wide_i;
    valid_o  <= !reset_i && (valid_i || second_q);
  end

  assign data_o = {16 / LANES{data_q}};
  assign mask_o = {16 / LANES{mask_q[LANES-1:0]}} & ~(16'hffff << LANES);

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(LANES == 4 || LANES == 8 || LANES == 16, "LANES is 4, 8 or 16")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!(valid_i && second_q), "16-bit results come at most every other cycle")
    `NNGEN_ASSERT(!valid_i || (lanes_i != 0 && {27'd0, lanes_i} <= LANES), "a result has 1 to LANES lanes")
  end
`endif
endmodule

`default_nettype wire
