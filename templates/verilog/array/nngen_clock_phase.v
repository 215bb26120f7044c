`default_nettype none

// Tells the fast clock which half of a slow cycle it is in. It aligns itself within two slow cycles of any reset.
module nngen_clock_phase (
    input  wire clk_i,
    input  wire fast_clk_i,
    input  wire reset_i,
    output wire late_o       // High in the second half.
);
  reg toggle_q, seen_q, late_q;

  always @(posedge clk_i) toggle_q <= !reset_i && !toggle_q;

  always @(posedge fast_clk_i) begin
    late_q <= seen_q != toggle_q;
    seen_q <= toggle_q;
  end

  assign late_o = late_q;
endmodule

`default_nettype wire
