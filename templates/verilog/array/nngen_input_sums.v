`default_nettype none
`include "nngen_limits.vh"

// What one more slice of the array would give if all its weights were 1: for each pixel the sum of its inputs, over all
// lanes, or in lane mode each lane's own. The controls come a cycle ahead of the array's terms.
module nngen_input_sums #(
    parameter PIXELS      = 2,
    parameter LANES       = 16,
    parameter TERM_CYCLES = 12   // From the pixels to those terms.
) (
    input  wire                                   clk_i,
    input  wire                                   lane_mode_i,
    input  wire [             8*LANES*PIXELS-1:0] pixels_i,
    input  wire                                   add_i,
    input  wire                                   restart_i,
    input  wire                                   hold_i,
    input  wire [             $clog2(PIXELS)-1:0] pick_pixel_i,
    output reg  [`NNGEN_INPUT_SUM_BITS*LANES-1:0] sums_o         // Two cycles after their pick.
);
  localparam SUM_BITS = `NNGEN_INPUT_SUM_BITS, TREE_CYCLES = 2;

  // A shift register is slow to answer, so flip-flops stand between it and the adders.
  wire [8*LANES*PIXELS-1:0] shifted, early, late;
  nngen_delay #(.WIDTH(8 * LANES * PIXELS), .CYCLES(TERM_CYCLES - TREE_CYCLES - 2)) to_trees (
      .clk_i(clk_i), .clear_i(1'b0), .data_i(pixels_i), .data_o(shifted));
  nngen_replica #(.WIDTH(8 * LANES * PIXELS)) at_trees (.clk_i(clk_i), .data_i(shifted), .data_o(early));
  nngen_delay #(.WIDTH(8 * LANES * PIXELS), .CYCLES(TREE_CYCLES)) past_trees (
      .clk_i(clk_i), .clear_i(1'b0), .data_i(early), .data_o(late));

  function [11:0] extended(input [7:0] value);
    extended = {{4{value[7]}}, value};
  endfunction

  function [11:0] sum_of_bytes(input [31:0] four);
    sum_of_bytes = extended(four[0+:8]) + extended(four[8+:8]) + extended(four[16+:8]) + extended(four[24+:8]);
  endfunction

  genvar pixel, lane;
  generate
    for (pixel = 0; pixel < PIXELS; pixel = pixel + 1) begin : g_tree
      reg [47:0] quarters_q;
      reg [11:0] total_q2;
      integer quarter;
      always @(posedge clk_i) begin
        total_q2   <= quarters_q[0+:12] + quarters_q[12+:12] + quarters_q[24+:12] + quarters_q[36+:12];
        quarters_q <= 0;
        for (quarter = 0; quarter < LANES / 4; quarter = quarter + 1)
          quarters_q[12*quarter+:12] <= sum_of_bytes(early[8*LANES*pixel+32*quarter+:32]);
      end
    end

    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [37:0] sums[0:PIXELS-1];
      wire [$clog2(PIXELS)-1:0] which;
      wire lane_mode, add, restart, hold;
      nngen_replica #(.WIDTH($clog2(PIXELS) + 4)) controls (
          .clk_i(clk_i), .data_i({pick_pixel_i, lane_mode_i, add_i, restart_i, hold_i}),
          .data_o({which, lane_mode, add, restart, hold}));
      always @(posedge clk_i) sums_o[SUM_BITS*lane+:SUM_BITS] <= sums[which][SUM_BITS-1:0];

      for (pixel = 0; pixel < PIXELS; pixel = pixel + 1) begin : g_pixel
        reg [11:0] term_q;
        always @(posedge clk_i)
          term_q <= lane_mode ? extended(late[8*(LANES*pixel+lane)+:8]) : g_tree[pixel].total_q2;
        nngen_accumulator accumulator (
            .clk_i(clk_i), .add_i(add), .restart_i(restart), .promote_i(1'b0), .hold_i(hold),
            .term_i({{8{term_q[11]}}, term_q}), .sum_o(sums[pixel]));
      end
    end
  endgenerate
endmodule

`default_nettype wire
