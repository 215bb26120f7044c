`default_nettype none

// One copy of the banks, which serves the taps of two pixels. Operands and results need no grant.
module nngen_bank_set #(
    parameter BANKS         = 4,
    parameter BANK_BITS     = 2,
    parameter WORD_BITS     = 11,
    parameter BANKS_IN_URAM = 0,
    parameter HAS_PAIRS     = 0
) (
    input  wire                           clk_i,
    input  wire                           tap_grant_i,
    input  wire [              BANKS-1:0] tap_claim_a_i,
    input  wire [              BANKS-1:0] tap_claim_b_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] tap_address_a_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] tap_address_b_i,
    output wire [                  127:0] tap_data_a_o,
    output wire [                  127:0] tap_data_b_o,
    input  wire [              BANKS-1:0] operand_claim_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] operand_address_i,
    input  wire                           store_grant_i,
    input  wire [              BANKS-1:0] store_claim_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] store_address_i,
    input  wire                           load_grant_i,
    input  wire [              BANKS-1:0] load_claim_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] load_address_i,
    input  wire [                   15:0] load_mask_i,
    input  wire [                  127:0] load_data_i,
    input  wire [              BANKS-1:0] result_claim_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] result_address_i,
    input  wire [                   15:0] result_mask_i,
    input  wire [                  127:0] result_data_i,
    input  wire                           result_pair_i,
    input  wire [                  127:0] result_pair_data_i,
    output wire [          BANKS*256-1:0] a_pairs_o,
    output wire [          BANKS*128-1:0] a_words_o,          // What each bank's ports have read.
    output wire [          BANKS*128-1:0] b_words_o
);
  wire [BANKS-1:0] a_enable, b_enable;
  wire [BANKS*WORD_BITS-1:0] a_word, a_next_word, b_word, b_next_word;
  wire [BANKS*16-1:0] a_wraps, a_writes, b_wraps, b_writes;
  wire [127:0] a_write_data, b_write_data;

  // Each word of a pair goes to the RAMs of its parity.
  wire [BANK_BITS+WORD_BITS-1:0] pair_word = result_address_i[4+:BANK_BITS+WORD_BITS] + 1'b1;
  wire pairs = HAS_PAIRS != 0 && result_pair_i;
  wire unused = &{1'b0, pair_word};
  reg [127:0] b_odd_data_q;
  always @(posedge clk_i) b_odd_data_q <= pairs && pair_word[0] ? result_pair_data_i : result_data_i;

  nngen_bank_side #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .WRITER_FIRST(0)) side_a (
      .clk_i(clk_i), .tap_grant_i(tap_grant_i), .tap_claim_i(tap_claim_a_i), .tap_address_i(tap_address_a_i),
      .read_grant_i(1'b1), .read_claim_i(operand_claim_i), .read_address_i(operand_address_i),
      .write_grant_i(load_grant_i), .write_claim_i(load_claim_i), .write_address_i(load_address_i),
      .write_mask_i(load_mask_i), .write_data_i(load_data_i),
      .enable_o(a_enable), .word_o(a_word), .next_word_o(a_next_word), .wraps_o(a_wraps), .writes_o(a_writes),
      .data_o(a_write_data));

  nngen_bank_side #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .WRITER_FIRST(1)) side_b (
      .clk_i(clk_i), .tap_grant_i(tap_grant_i), .tap_claim_i(tap_claim_b_i), .tap_address_i(tap_address_b_i),
      .read_grant_i(store_grant_i), .read_claim_i(store_claim_i), .read_address_i(store_address_i),
      .write_grant_i(1'b1), .write_claim_i(result_claim_i), .write_address_i(result_address_i),
      .write_mask_i(result_mask_i), .write_data_i(pairs && !pair_word[0] ? result_pair_data_i : result_data_i),
      .enable_o(b_enable), .word_o(b_word), .next_word_o(b_next_word), .wraps_o(b_wraps), .writes_o(b_writes),
      .data_o(b_write_data));

  genvar index;
  generate
    for (index = 0; index < BANKS; index = index + 1) begin : g_bank
      reg b_pair_q;
      always @(posedge clk_i) b_pair_q <= pairs && pair_word[WORD_BITS+:BANK_BITS] == index[BANK_BITS-1:0];

      nngen_bank #(.WORD_BITS(WORD_BITS), .IN_URAM(BANKS_IN_URAM)) bank (
          .clk_i(clk_i),
          .a_enable_i(a_enable[index]), .a_word_i(a_word[WORD_BITS*index+:WORD_BITS]),
          .a_next_word_i(a_next_word[WORD_BITS*index+:WORD_BITS]), .a_wraps_i(a_wraps[16*index+:16]),
          .a_writes_i(a_writes[16*index+:16]), .a_data_i(a_write_data), .a_data_o(a_words_o[128*index+:128]),
          .b_enable_i(b_enable[index]), .b_word_i(b_word[WORD_BITS*index+:WORD_BITS]),
          .b_next_word_i(b_next_word[WORD_BITS*index+:WORD_BITS]), .b_wraps_i(b_wraps[16*index+:16]),
          .b_writes_i(b_writes[16*index+:16]), .b_data_i(b_write_data), .b_data_o(b_words_o[128*index+:128]),
          .a_pair_o(a_pairs_o[256*index+:256]), .b_pair_i(b_pair_q),
          .b_odd_data_i(HAS_PAIRS != 0 ? b_odd_data_q : b_write_data));
    end
  endgenerate

  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_tap_a (
      .clk_i(clk_i), .grant_i(tap_grant_i), .address_i(tap_address_a_i), .banks_i(a_words_o), .data_o(tap_data_a_o));
  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_tap_b (
      .clk_i(clk_i), .grant_i(tap_grant_i), .address_i(tap_address_b_i), .banks_i(b_words_o), .data_o(tap_data_b_o));
endmodule

`default_nettype wire
