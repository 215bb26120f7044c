`default_nettype none

// A signed product of 27 by 18 bits, of latency 1. Most FPGAs multiply 18 by 18, so for synthesis it is two products,
// whose sum waits for the next cycle.
module nngen_product (
    input  wire               clk_i,
    input  wire               enable_i,
    input  wire               mute_i,
    input  wire signed [26:0] a_i,
    input  wire signed [17:0] b_i,
    output wire signed [47:0] product_o
);
`ifdef SYNTHESIS
  reg signed [35:0] high_q;
  reg signed [27:0] low_q;
  always @(posedge clk_i)
    if (mute_i) begin
      {high_q, low_q} <= 0;
    end else if (enable_i) begin
      high_q <= $signed(a_i[26:9]) * b_i;
      low_q  <= $signed({1'b0, a_i[8:0]}) * b_i;
    end
  assign product_o = {{3{high_q[35]}}, high_q, 9'd0} + {{20{low_q[27]}}, low_q};
`else
  // Whole machine words, with the signs extended by subtraction, cost a simulator least.
  wire [63:0] a = ({37'd0, a_i} ^ 64'h400_0000) - 64'h400_0000;
  wire [63:0] b = ({46'd0, b_i} ^ 64'h2_0000) - 64'h2_0000;
  reg [63:0] product_q;
  wire unused = &{1'b0, product_q[63:48]};
  always @(posedge clk_i)
    if (mute_i) product_q <= 64'd0;
    else if (enable_i) product_q <= a * b;
  assign product_o = product_q[47:0];
`endif
endmodule

`default_nettype wire
