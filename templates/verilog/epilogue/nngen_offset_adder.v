`default_nettype none
`include "nngen_limits.vh"

// One lane's way to weights of more than a byte in one pass. The array has multiplied by each weight less its filter's
// offset, and this adds the offset times the sum of the inputs.
module nngen_offset_adder #(
    parameter DSP_KIND = 0
) (
    input  wire                             clk_i,
    input  wire                             write_channel_i,
    input  wire [                      5:0] write_entry_i,
    input  wire [                      7:0] write_offset_i,
    input  wire                             use_offsets_i,
    input  wire [                      5:0] channel_entry_i,  // A cycle before the sums.
    input  wire [                     37:0] sum_i,
    input  wire [`NNGEN_INPUT_SUM_BITS-1:0] input_sum_i,
    output wire [                     37:0] sum_o
);
  (* ram_style = "distributed" *) reg [7:0] offsets[0:`NNGEN_CHANNEL_ENTRIES-1];
  reg [37:0] sum_q;

  wire [5:0] entry;
  wire use_offsets;
  nngen_replica #(.WIDTH(7)) controls (
      .clk_i(clk_i), .data_i({use_offsets_i, channel_entry_i}), .data_o({use_offsets, entry}));
  wire [7:0] offset = use_offsets ? offsets[entry] : 8'd0;

  always @(posedge clk_i) begin
    if (write_channel_i) offsets[write_entry_i] <= write_offset_i;
    sum_q <= sum_i;
  end

  wire [9:0] unused_top;
  nngen_multiply_add #(.DSP_KIND(DSP_KIND)) correct (
      .clk_i(clk_i), .enable_i(1'b1), .a_i(input_sum_i), .b_i({{10{offset[7]}}, offset}), .c_i({10'd0, sum_q}),
      .sum_o({unused_top, sum_o}));
endmodule

`default_nettype wire
