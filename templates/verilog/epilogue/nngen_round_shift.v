`default_nettype none

// Shifts a signed value right, rounds to nearest with ties upwards, and saturates. Latency 3.
module nngen_round_shift #(
    parameter IN_BITS    = 63,
    parameter SHIFT_BITS = 6,
    parameter OUT_BITS   = 16
) (
    input  wire                  clk_i,
    input  wire                  enable_i,
    input  wire [   IN_BITS-1:0] value_i,
    input  wire [SHIFT_BITS-1:0] shift_i,
    output reg  [  OUT_BITS-1:0] value_o
);
  localparam WINDOW_BITS = OUT_BITS + 8;  // With the half bit, and room for the fine shift.

  wire negative = value_i[IN_BITS-1];
  wire [SHIFT_BITS-1:0] bytes = {shift_i[SHIFT_BITS-1:3], 3'd0};
  wire signed [IN_BITS:0] doubled = {value_i, 1'b0};
  wire [IN_BITS:0] coarse = doubled >>> bytes;
  wire [IN_BITS:0] magnitude = negative ? ~doubled : doubled;
  wire [IN_BITS:0] above_window = {IN_BITS + 1{1'b1}} << WINDOW_BITS << bytes;

  reg [WINDOW_BITS-1:0] window_q;
  reg [2:0] shift_q;
  reg [OUT_BITS:0] halves_q2;
  reg negative_q, negative_q2, overflow_q, overflow_q2;

  wire [WINDOW_BITS-1:0] fine = window_q >> shift_q;
  wire [7:0] top_magnitude = negative_q ? ~window_q[OUT_BITS+:8] : window_q[OUT_BITS+:8];
  wire at_limit = halves_q2 == {1'b0, {OUT_BITS{1'b1}}};
  wire unused = &{1'b0, coarse[IN_BITS:WINDOW_BITS], fine[WINDOW_BITS-1:OUT_BITS+1]};

  always @(posedge clk_i)
    if (enable_i) begin
      value_o <= overflow_q2 || at_limit ? {negative_q2, {OUT_BITS - 1{!negative_q2}}} :
                                           halves_q2[OUT_BITS:1] + {{OUT_BITS - 1{1'b0}}, halves_q2[0]};
      halves_q2 <= fine[OUT_BITS:0];
      overflow_q2 <= overflow_q || (top_magnitude >> shift_q) != 0;
      negative_q2 <= negative_q;
      window_q <= coarse[WINDOW_BITS-1:0];
      overflow_q <= (magnitude & above_window) != 0;
      negative_q <= negative;
      shift_q <= shift_i[2:0];
    end
endmodule

`default_nettype wire
