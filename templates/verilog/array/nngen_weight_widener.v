`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_commands.vh"

// Turns a word of packed weights into 2, 4 or 8 words of bytes in one cycle: each 4, 2 or 1 bits pick one of sixteen
// levels. Those come down the same way as the weights, so they need no token. Any other word passes on as it is.
// Output word k is for the ring's words k, k + WORDS, and so on. Latency 2, and one more for the words.
module nngen_weight_widener #(
    parameter WORDS = 8  // The most that a word becomes.
) (
    input  wire                 clk_i,
    input  wire                 valid_i,
    input  wire [          3:0] target_i,
    input  wire [         19:0] index_i,
    input  wire [        127:0] word_i,
    output reg                  valid_o,
    output reg  [          3:0] target_o,
    output reg  [         19:0] index_o,    // Of the first word.
    output reg  [          2:0] spread_o,   // The low bits of that index, which take every value.
    output wire [128*WORDS-1:0] words_o
);
  reg [127:0] levels_q, word_q, word_q2;
  reg [19:0] index_q;
  reg [3:0] target_q;
  reg [1:0] doublings_q;
  reg valid_q;

  wire is_packed = target_q == `NNGEN_TO_PACKED_WEIGHTS;
  wire [1:0] doublings = is_packed ? doublings_q : 2'd0;
  wire takes_levels = valid_q && target_q == `NNGEN_TO_LEVELS;
  wire [1:0] doublings_d = takes_levels ? index_q[1:0] : doublings_q;
  always @(posedge clk_i) begin
    if (takes_levels) levels_q <= word_q;
    doublings_q <= doublings_d;
    {valid_q, target_q, index_q, word_q} <= {valid_i, target_i, index_i, word_i};
    word_q2 <= word_q;
    valid_o <= valid_q;
    target_o <= is_packed ? `NNGEN_TO_WEIGHTS : target_q;
    index_o <= index_q << doublings;
    spread_o <= ~(3'b111 << doublings);
  end

  genvar word;
  generate
    for (word = 0; word < WORDS; word = word + 1) begin : g_word
      localparam [31:0] FEWEST = word < 2 ? 1 : word < 4 ? 2 : 3;  // Doublings that make this word.
      reg [127:0] own_q2, chosen_q3;
      wire [127:0] chosen, otherwise;
      wire [1:0] own_doublings;
      wire unpacks, is_made, is_valid;
      nngen_replica #(.WIDTH(5)) controls (
          .clk_i(clk_i), .data_i({doublings_d, target_i == `NNGEN_TO_PACKED_WEIGHTS, doublings >= FEWEST[1:0], valid_q}),
          .data_o({own_doublings, unpacks, is_made, is_valid}));

      function [3:0] code_of(input integer place);
        if (WORDS == 2 || (FEWEST == 1 && own_doublings == 1)) code_of = word_q[4*place%128+:4];
        else if (WORDS == 4 || (FEWEST <= 2 && own_doublings == 2)) code_of = {2'd0, word_q[2*place%128+:2]};
        else code_of = {3'd0, word_q[place]};
      endfunction

      integer lane;
      always @(posedge clk_i) begin
        if (unpacks) for (lane = 0; lane < 16; lane = lane + 1) own_q2[8*lane+:8] <= levels_q[8*code_of(16*word+lane)+:8];
        if (is_valid) chosen_q3 <= chosen;
      end

      if (word == 0) begin : g_first
        assign otherwise = word_q2;
      end else begin : g_repeat
        assign otherwise = g_word[word-(word<2 ? 1 : word<4 ? 2 : 4)].chosen;
      end
      assign chosen = is_made ? own_q2 : otherwise;
      assign words_o[128*word+:128] = chosen_q3;
    end
  endgenerate

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(WORDS == 2 || WORDS == 4 || WORDS == 8, "WORDS is 2, 4 or 8")
  end
`endif
endmodule

`default_nettype wire
