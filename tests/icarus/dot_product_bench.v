// Gives two chains of two DSP48E1s a line of operands.txt each cycle, and prints the sums after the clock edge.
module dot_product_bench;
  parameter LANE_MODE = 0, OWN_LANE = 0;

  reg clk = 0;
  reg [31:0] pixel_a, pixel_b, weights;
  wire [19:0] sum_a, sum_b;
  wire [127:0] pairs;
  nngen_pixel_pairs #(.DSP_KIND(1), .LANES(4)) pairing (.pixel_a_i(pixel_a), .pixel_b_i(pixel_b), .pairs_o(pairs));
  nngen_dot_product #(.DSP_KIND(1), .LANES(4), .CHAIN(2)) dot_product (
      .clk_i(clk), .lane_mode_i(LANE_MODE != 0), .own_lane_i(4'd1 << OWN_LANE), .pairs_i(pairs), .weights_i(weights),
      .sum_a_o(sum_a), .sum_b_o(sum_b));

  integer file;
  initial begin
    file = $fopen("operands.txt", "r");
    while ($fscanf(file, "%d %d %d", pixel_a, pixel_b, weights) == 3) begin
      #1 clk = 1;
      #1 clk = 0;
      $display("%0d %0d", $signed(sum_a), $signed(sum_b));
    end
  end
endmodule
