`default_nettype none

// Adds up one output's taps for one pixel, and holds the finished sum while the next pixel's builds.
module nngen_accumulator (
    input  wire        clk_i,
    input  wire        add_i,
    input  wire        restart_i,
    input  wire        promote_i,  // The weights' high bytes are done: what there is counts 256 times.
    input  wire        hold_i,
    input  wire [19:0] term_i,
    output reg  [37:0] sum_o
);
  reg [37:0] sum_q;

  // Signed, so that synthesis sees the narrow term, and needs one LUT a bit.
  wire signed [37:0] term = {{18{term_i[19]}}, term_i};
  wire signed [37:0] kept = restart_i ? 38'd0 : promote_i ? {sum_q[29:0], 8'd0} : sum_q;

  always @(posedge clk_i) begin
    if (hold_i) sum_o <= sum_q;
    if (add_i) sum_q <= term + kept;
  end
endmodule

`default_nettype wire
