`default_nettype none
`include "nngen_dsp_kinds.vh"

// Puts each lane of two pixels into one operand of a DSP, so that one multiplier makes both products.
// Pixel b goes in raised by 128, which the pre-adder takes off. Extended, its sign would drive 20 pins of every DSP.
module nngen_pixel_pairs #(
    parameter DSP_KIND = 0,
    parameter LANES    = 16
) (
    input  wire [ 8*LANES-1:0] pixel_a_i,
    input  wire [ 8*LANES-1:0] pixel_b_i,
    output wire [32*LANES-1:0] pairs_o     // Each has 27 bits, in a word of its own to suit simulators.
);
  localparam SPLIT = `NNGEN_SPLIT(DSP_KIND);

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [7:0] a = pixel_a_i[8*lane+:8];
      wire [7:0] b = pixel_b_i[8*lane+:8];
      assign pairs_o[32*lane+:32] = {5'd0, {19 - SPLIT{a[7]}}, a, {SPLIT - 8{1'b0}}, !b[7], b[6:0]};
    end
  endgenerate
endmodule

`default_nettype wire
