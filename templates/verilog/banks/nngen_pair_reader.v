`default_nettype none

// Picks the word after an aligned address from the banks' outputs, in step with the nngen_bank_reader of that address.
module nngen_pair_reader #(
    parameter BANKS     = 4,
    parameter BANK_BITS = 2,
    parameter WORD_BITS = 11
) (
    input  wire                           clk_i,
    input  wire [BANK_BITS+WORD_BITS-1:0] word_i,
    input  wire [          256*BANKS-1:0] pairs_i,  // Each bank's even word, then its odd one.
    output reg  [                  127:0] data_o
);
  wire [BANK_BITS+WORD_BITS-1:0] next_word = word_i + 1'b1;
  wire unused = &{1'b0, next_word};
  reg [BANK_BITS:0] place_q, place_q2;
  reg [127:0] word_q4;

  always @(posedge clk_i) begin
    {place_q2, place_q} <= {place_q, next_word[WORD_BITS+:BANK_BITS], next_word[0]};
    data_o <= word_q4;
  end

  wire [127:0] words[0:(2<<BANK_BITS)-1];
  genvar index;
  generate
    for (index = 0; index < (2 << BANK_BITS); index = index + 1) begin : g_word
      assign words[index] = pairs_i[128*(index%(2*BANKS))+:128];
    end
    for (index = 0; index < 128; index = index + 32) begin : g_quarter
      wire [BANK_BITS:0] place;
      nngen_replica #(.WIDTH(BANK_BITS + 1)) choice (.clk_i(clk_i), .data_i(place_q2), .data_o(place));
      always @(posedge clk_i) word_q4[index+:32] <= words[place][index+:32];
    end
  endgenerate
endmodule

`default_nettype wire
