`default_nettype none

// A register that synthesis may not merge with its equals. Copies beside their loads keep each net short.
module nngen_replica #(
    parameter WIDTH = 1
) (
    input  wire             clk_i,
    input  wire [WIDTH-1:0] data_i,
    output wire [WIDTH-1:0] data_o
);
  // Vivado looks at the register, and Yosys at its block. Without an initial value, Yosys would take a copy that is an
  // address into its RAM, and then merge it all the same.
  (* keep = "true" *) reg [WIDTH-1:0] copy_q = 0;
  (* keep = "true" *) always @(posedge clk_i) copy_q <= data_i;
  assign data_o = copy_q;
endmodule

`default_nettype wire
