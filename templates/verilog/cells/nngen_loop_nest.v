`default_nettype none

// Counts through nested loops, level 0 innermost, and starts over after the final step.
module nngen_loop_nest #(
    parameter LEVELS = 3
) (
    input  wire                 clk_i,
    input  wire                 restart_i,
    input  wire                 step_i,
    input  wire [16*LEVELS-1:0] repeats_i,  // Iterations minus one.
    output wire [     LEVELS:0] carry_o     // Bit k: every level below k is in its last iteration.
);
  wire [LEVELS-1:0] next_last;
  reg  [LEVELS-1:0] carry_q;
  assign carry_o = {carry_q, 1'b1};

  // A step is known late, so it drives only enables, and the carries are worked out a step ahead.
  genvar level;
  generate
    for (level = 0; level < LEVELS; level = level + 1) begin : g_level
      wire [15:0] repeats = repeats_i[16*level+:16];
      wire reloads = restart_i || carry_o[level+1];
      reg [15:0] left_q;
      reg last_q;

      assign next_last[level] = reloads ? repeats == 0 : carry_o[level] ? left_q == 1 : last_q;

      always @(posedge clk_i) begin
        if (restart_i || step_i) {carry_q[level], last_q} <= {&next_last[level:0], next_last[level]};
        if (restart_i || (step_i && carry_o[level])) left_q <= reloads ? repeats : left_q - 1'b1;
      end
    end
  endgenerate
endmodule

`default_nettype wire
