// Gives one slice a line of operands.txt each cycle, and prints its outputs after the clock edge.
module dsp_bench;
  parameter CHAINED = 0, FIRST = 1, KIND = 1;

  reg clk = 0, mute;
  reg [26:0] a, d;
  reg [17:0] b;
  reg [47:0] c, cascade_in;
  wire [47:0] sum, cascade_out;
  nngen_dsp #(.DSP_KIND(KIND), .CHAINED(CHAINED), .FIRST(FIRST)) dsp (
      .clk_i(clk), .mute_i(mute), .take_i(1'b1), .pass_i(1'b1), .a_i(a), .d_i(d), .b_i(b), .c_i(c),
      .cascade_i(cascade_in), .cascade_o(cascade_out), .sum_o(sum));

  integer file;
  initial begin
    file = $fopen("operands.txt", "r");
    while ($fscanf(file, "%d %d %d %d %d %d", mute, a, d, b, c, cascade_in) == 6) begin
      #1 clk = 1;
      #1 clk = 0;
      $display("%0d %0d", $signed(sum), $signed(cascade_out));
    end
  end
endmodule
