`default_nettype none

// Delays a value by a fixed number of cycles. Tie clear_i low for data, so that it maps to shift-register LUTs.
module nngen_delay #(
    parameter WIDTH  = 1,
    parameter CYCLES = 1
) (
    input  wire             clk_i,
    input  wire             clear_i,
    input  wire [WIDTH-1:0] data_i,
    output wire [WIDTH-1:0] data_o
);
  generate
    if (CYCLES == 0) begin : g_wire
      wire unused = &{1'b0, clk_i, clear_i};
      assign data_o = data_i;
    end else begin : g_registers
      reg  [    WIDTH*CYCLES-1:0] line_q;
      wire [WIDTH*(CYCLES+1)-1:0] line = {line_q, data_i};
      always @(posedge clk_i) line_q <= clear_i ? {WIDTH * CYCLES{1'b0}} : line[WIDTH*CYCLES-1:0];
      assign data_o = line[WIDTH*CYCLES+:WIDTH];
    end
  endgenerate
endmodule

`default_nettype wire
