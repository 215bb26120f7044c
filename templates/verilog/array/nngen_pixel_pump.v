`default_nettype none

// Takes two pixels in a slow cycle, and gives them in turn on the fast clock: a in the second half of the next cycle,
// then b. Odd lanes come one fast cycle later.
module nngen_pixel_pump #(
    parameter LANES = 16
) (
    input  wire               clk_i,
    input  wire               fast_clk_i,
    input  wire               early_i,     // On the fast clock: high in the first half of a slow cycle.
    input  wire [8*LANES-1:0] pixel_a_i,
    input  wire [8*LANES-1:0] pixel_b_i,
    output wire [8*LANES-1:0] turns_o
);
  localparam PART_BITS = 32;  // Served by one copy of `late`.

  wire [8*LANES-1:0] pixel_a, pixel_b, turns;
  nngen_replica #(.WIDTH(8 * LANES)) slow_a (.clk_i(clk_i), .data_i(pixel_a_i), .data_o(pixel_a));
  nngen_replica #(.WIDTH(8 * LANES)) slow_b (.clk_i(clk_i), .data_i(pixel_b_i), .data_o(pixel_b));

  genvar part, lane;
  generate
    for (part = 0; part < 8 * LANES; part = part + PART_BITS) begin : g_part
      wire late;
      reg [PART_BITS-1:0] turn_q;
      nngen_replica second_half (.clk_i(fast_clk_i), .data_i(early_i), .data_o(late));
      always @(posedge fast_clk_i) turn_q <= late ? pixel_b[part+:PART_BITS] : pixel_a[part+:PART_BITS];
      assign turns[part+:PART_BITS] = turn_q;
    end

    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      nngen_delay #(.WIDTH(8), .CYCLES(lane % 2)) skew (
          .clk_i(fast_clk_i), .clear_i(1'b0), .data_i(turns[8*lane+:8]), .data_o(turns_o[8*lane+:8]));
    end
  endgenerate
endmodule

`default_nettype wire
