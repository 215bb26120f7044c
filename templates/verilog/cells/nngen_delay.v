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
  genvar stage;
  generate
    if (CYCLES == 0) begin : g_wire
      wire unused = &{1'b0, clk_i, clear_i};
      assign data_o = data_i;
    end else if (CYCLES == 1 || WIDTH * CYCLES > 64) begin : g_stages  // A long vector is slow to shift in a simulator.
      for (stage = 0; stage < CYCLES; stage = stage + 1) begin : g_stage
        reg [WIDTH-1:0] data_q;
        wire [WIDTH-1:0] earlier = stage == 0 ? data_i : g_stage[stage==0?0 : stage-1].data_q;
        always @(posedge clk_i) data_q <= clear_i ? {WIDTH{1'b0}} : earlier;
      end
      assign data_o = g_stage[CYCLES-1].data_q;
    end else begin : g_registers
      reg [WIDTH*CYCLES-1:0] line_q;
      always @(posedge clk_i) line_q <= clear_i ? {WIDTH * CYCLES{1'b0}} : {line_q[WIDTH*(CYCLES-1)-1:0], data_i};
      assign data_o = line_q[WIDTH*(CYCLES-1)+:WIDTH];
    end
  endgenerate
endmodule

`default_nettype wire
