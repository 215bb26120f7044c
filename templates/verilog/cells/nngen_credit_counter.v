`default_nettype none
`include "nngen_assertions.vh"

// Counts what is in flight, up to 2 ** LIMIT_BITS.
module nngen_credit_counter #(
    parameter LIMIT_BITS = 3
) (
    input  wire clk_i,
    input  wire reset_i,
    input  wire take_i,
    input  wire return_i,
    output wire available_o,
    output wire idle_o
);
  reg [LIMIT_BITS:0] taken_q;

  always @(posedge clk_i)
    if (reset_i) taken_q <= 0;
    else if (take_i != return_i) taken_q <= take_i ? taken_q + 1'b1 : taken_q - 1'b1;

  assign available_o = !taken_q[LIMIT_BITS];
  assign idle_o = taken_q == 0;

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!take_i || available_o, "nothing is taken beyond the limit")
    `NNGEN_ASSERT(!return_i || !idle_o, "only what was taken is returned")
  end
`endif
endmodule

`default_nettype wire
