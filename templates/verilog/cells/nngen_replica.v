`default_nettype none

// A register that synthesis may not merge with its equals. Copies beside their loads keep each net short.
module nngen_replica #(
    parameter WIDTH = 1
) (
    input  wire             clk_i,
    input  wire [WIDTH-1:0] data_i,
    output wire [WIDTH-1:0] data_o
);
  // Vivado looks at the register, and Yosys at its block.
  (* keep = "true" *) reg [WIDTH-1:0] copy_q;
  (* keep = "true" *) always @(posedge clk_i) copy_q <= data_i;
  assign data_o = copy_q;
endmodule

`default_nettype wire
