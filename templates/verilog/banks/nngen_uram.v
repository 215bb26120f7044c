`default_nettype none

// An UltraRAM: two ports, each of which reads a row of eight bytes, or writes some of them.
// Read data comes two cycles after the request.
module nngen_uram #(
    parameter ROW_BITS = 12
) (
    input  wire                clk_i,
    input  wire                a_enable_i,
    input  wire [ROW_BITS-1:0] a_row_i,
    input  wire [         7:0] a_writes_i,
    input  wire [        63:0] a_data_i,
    input  wire                a_deliver_i,  // The enable, one cycle late.
    output reg  [        63:0] a_data_o,
    input  wire                b_enable_i,
    input  wire [ROW_BITS-1:0] b_row_i,
    input  wire [         7:0] b_writes_i,
    input  wire [        63:0] b_data_i,
    input  wire                b_deliver_i,
    output reg  [        63:0] b_data_o
);
  // No byte that counts is read while it is written, so what a collision would give does not matter.
  (* ram_style = "ultra", no_rw_check *) reg [63:0] rows[0:(1<<ROW_BITS)-1];
  reg [63:0] a_read_q, b_read_q;
  integer a_index, b_index;

  always @(posedge clk_i) begin
    if (a_deliver_i) a_data_o <= a_read_q;
    if (a_enable_i) begin
      if (a_writes_i == 0) a_read_q <= rows[a_row_i];
      for (a_index = 0; a_index < 8; a_index = a_index + 1)
        if (a_writes_i[a_index]) rows[a_row_i][8*a_index+:8] <= a_data_i[8*a_index+:8];
    end
  end

  always @(posedge clk_i) begin
    if (b_deliver_i) b_data_o <= b_read_q;
    if (b_enable_i) begin
      if (b_writes_i == 0) b_read_q <= rows[b_row_i];
      for (b_index = 0; b_index < 8; b_index = b_index + 1)
        if (b_writes_i[b_index]) rows[b_row_i][8*b_index+:8] <= b_data_i[8*b_index+:8];
    end
  end
endmodule

`default_nettype wire
