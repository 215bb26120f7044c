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
  wire [LEVELS-1:0] last;
  assign carry_o[0] = 1'b1;

  genvar level;
  generate
    for (level = 0; level < LEVELS; level = level + 1) begin : g_level
      wire [15:0] repeats = repeats_i[16*level+:16];
      wire moves = step_i && carry_o[level];
      reg [15:0] left_q;
      reg last_q;

      always @(posedge clk_i)
        if (restart_i || (moves && last_q)) begin
          left_q <= repeats;
          last_q <= repeats == 0;
        end else if (moves) begin
          left_q <= left_q - 1'b1;
          last_q <= left_q == 1;
        end

      assign last[level] = last_q;
      assign carry_o[level+1] = &last[level:0];
    end
  endgenerate
endmodule

`default_nettype wire
