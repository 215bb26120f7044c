`default_nettype none
`include "nngen_assertions.vh"

// One byte column of a bank in an UltraRAM, which is eight bytes wide: each row holds the bytes of eight words.
module nngen_uram_column #(
    parameter WORD_BITS = 15
) (
    input  wire                 clk_i,
    input  wire                 a_enable_i,
    input  wire [WORD_BITS-1:0] a_word_i,
    input  wire                 a_write_i,
    input  wire [          7:0] a_data_i,
    input  wire                 a_deliver_i,  // The enable, one cycle late.
    output wire [          7:0] a_data_o,
    input  wire                 b_enable_i,
    input  wire [WORD_BITS-1:0] b_word_i,
    input  wire                 b_write_i,
    input  wire [          7:0] b_data_i,
    input  wire                 b_deliver_i,  // The enable, one cycle late.
    output wire [          7:0] b_data_o
);
  // No byte that counts is read while it is written, so what a collision would give does not matter.
  (* ram_style = "ultra", no_rw_check *) reg [63:0] rows[0:(1<<(WORD_BITS-3))-1];
  reg [63:0] a_row_q, a_row_q2, b_row_q, b_row_q2;
  reg [2:0] a_byte_q, a_byte_q2, b_byte_q, b_byte_q2;
  integer a_index, b_index;

  wire [7:0] a_strobes = {7'd0, a_write_i} << a_word_i[2:0];
  wire [7:0] b_strobes = {7'd0, b_write_i} << b_word_i[2:0];

  always @(posedge clk_i) begin
    if (a_deliver_i) begin
      a_row_q2  <= a_row_q;
      a_byte_q2 <= a_byte_q;
    end
    if (a_enable_i) begin
      a_byte_q <= a_word_i[2:0];
      if (a_strobes == 0) a_row_q <= rows[a_word_i[WORD_BITS-1:3]];
      for (a_index = 0; a_index < 8; a_index = a_index + 1)
        if (a_strobes[a_index]) rows[a_word_i[WORD_BITS-1:3]][8*a_index+:8] <= a_data_i;
    end
  end

  always @(posedge clk_i) begin
    if (b_deliver_i) begin
      b_row_q2  <= b_row_q;
      b_byte_q2 <= b_byte_q;
    end
    if (b_enable_i) begin
      b_byte_q <= b_word_i[2:0];
      if (b_strobes == 0) b_row_q <= rows[b_word_i[WORD_BITS-1:3]];
      for (b_index = 0; b_index < 8; b_index = b_index + 1)
        if (b_strobes[b_index]) rows[b_word_i[WORD_BITS-1:3]][8*b_index+:8] <= b_data_i;
    end
  end

  assign a_data_o = a_row_q2[8*a_byte_q2+:8];
  assign b_data_o = b_row_q2[8*b_byte_q2+:8];

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(WORD_BITS > 3, "a column has more than one row")
  end
`endif
endmodule

`default_nettype wire
