`default_nettype none

// sum_o = a b + c, signed, three cycles after a and b and two after c.
module nngen_multiply_add #(
    parameter DSP_KIND = 0
) (
    input  wire        clk_i,
    input  wire        enable_i,
    input  wire [24:0] a_i,
    input  wire [17:0] b_i,
    input  wire [47:0] c_i,
    output wire [47:0] sum_o
);
  wire [47:0] unused_cascade;

  nngen_dsp #(.DSP_KIND(DSP_KIND), .CHAINED(0)) dsp (
      .clk_i(clk_i), .mute_i(1'b0), .take_i(enable_i), .pass_i(1'b1), .a_i({{2{a_i[24]}}, a_i}), .d_i(27'd0),
      .b_i(b_i), .c_i(c_i), .cascade_i(48'd0), .cascade_o(unused_cascade), .sum_o(sum_o));
endmodule

`default_nettype wire
