`default_nettype none
`include "nngen_assertions.vh"

// An address or coordinate that follows a loop nest with one adder.
// A level's jump is its stride, less what the levels inside it have added.
module nngen_loop_value #(
    parameter LEVELS     = 3,
    parameter WIDTH      = 16,
    parameter FIELD_BITS = 16
) (
    input  wire                         clk_i,
    input  wire                         restart_i,
    input  wire                         step_i,
    input  wire [             LEVELS:0] carry_i,
    input  wire [            WIDTH-1:0] start_i,
    input  wire [FIELD_BITS*LEVELS-1:0] jumps_i,
    output reg  [            WIDTH-1:0] value_o
);
  reg [WIDTH-1:0] jump;
  integer level;
  always @* begin
    jump = jumps_i[0+:WIDTH];
    for (level = 1; level < LEVELS; level = level + 1) if (carry_i[level]) jump = jumps_i[FIELD_BITS*level+:WIDTH];
  end

  always @(posedge clk_i) if (restart_i || step_i) value_o <= restart_i || carry_i[LEVELS] ? start_i : value_o + jump;

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(WIDTH <= FIELD_BITS, "the value is no wider than its jumps")
  end
`endif
endmodule

`default_nettype wire
