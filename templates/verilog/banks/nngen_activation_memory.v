`default_nettype none
`include "nngen_assertions.vh"

// The activation banks as one byte-addressed memory for six streams of sixteen bytes a cycle.
//
//   port A of a bank goes to: operand reads, else load writes, else the first tap read
//   port B of a bank goes to: result writes, else store reads, else the second tap read
//
// Operands and results never wait, so the epilogue needs no back-pressure. Sharing a bank costs the other streams
// cycles and never correctness. An operand's grant follows its request by one cycle.
// A tap of four pixels needs two more ports, so it gets a second copy of the banks, which takes every write.
// With two epilogues, an operand or a result that starts on a word may be a pair of words.
module nngen_activation_memory #(
    parameter BANKS          = 4,
    parameter BANK_BITS      = 2,
    parameter WORD_BITS      = 11,
    parameter BANKS_IN_URAM  = 0,
    parameter PIXELS         = 2,
    parameter EPILOGUES      = 1,
    parameter TAP_TAG_BITS   = 1,
    parameter STORE_TAG_BITS = 1
) (
    input  wire                                      clk_i,
    input  wire                                      reset_i,
    input  wire                                      tap_valid_i,
    output wire                                      tap_ready_o,
    input  wire [(BANK_BITS+WORD_BITS+4)*PIXELS-1:0] tap_addresses_i,
    input  wire [                  TAP_TAG_BITS-1:0] tap_tag_i,
    output wire [                  TAP_TAG_BITS-1:0] tap_tag_o,          // Of the request that is next in line.
    input  wire                                      tap_hold_i,
    output wire                                      tap_grant_o,
    output wire                                      tap_blocked_o,
    output wire [                    128*PIXELS-1:0] tap_data_o,
    input  wire                                      operand_valid_i,
    input  wire [           BANK_BITS+WORD_BITS+3:0] operand_address_i,
    input  wire                                      operand_pair_i,
    output wire [                 128*EPILOGUES-1:0] operand_data_o,
    input  wire [                     EPILOGUES-1:0] result_valid_i,
    input  wire [           BANK_BITS+WORD_BITS+3:0] result_address_i,
    input  wire [                              15:0] result_mask_i,
    input  wire [                 128*EPILOGUES-1:0] result_data_i,
    input  wire                                      load_valid_i,
    output wire                                      load_ready_o,
    input  wire [           BANK_BITS+WORD_BITS+3:0] load_address_i,
    input  wire [                              15:0] load_mask_i,
    input  wire [                             127:0] load_data_i,
    input  wire                                      load_last_i,
    output wire                                      load_done_o,
    input  wire                                      store_valid_i,
    output wire                                      store_ready_o,
    input  wire [           BANK_BITS+WORD_BITS+3:0] store_address_i,
    input  wire [                STORE_TAG_BITS-1:0] store_tag_i,
    output wire [                STORE_TAG_BITS-1:0] store_tag_o,
    output wire                                      store_grant_o,
    output wire [                             127:0] store_data_o
);
  localparam ADDRESS_BITS = BANK_BITS + WORD_BITS + 4;
  localparam [BANKS-1:0] NONE = 0;

  // Writes are turned into column order before they wait.
  wire [127:0] load_columns, result_columns;
  wire [15:0] load_column_mask, result_column_mask;
  nngen_rotate #(.ITEM_BITS(8), .UP(1)) turn_load (
      .items_i(load_data_i), .by_i(load_address_i[3:0]), .items_o(load_columns));
  nngen_rotate #(.ITEM_BITS(1), .UP(1)) turn_load_mask (
      .items_i(load_mask_i), .by_i(load_address_i[3:0]), .items_o(load_column_mask));
  nngen_rotate #(.ITEM_BITS(8), .UP(1)) turn_result (
      .items_i(result_data_i[127:0]), .by_i(result_address_i[3:0]), .items_o(result_columns));
  nngen_rotate #(.ITEM_BITS(1), .UP(1)) turn_result_mask (
      .items_i(result_mask_i), .by_i(result_address_i[3:0]), .items_o(result_column_mask));

  // The two streams that never wait.
  wire [BANKS-1:0] operand_claim, result_claim;
  reg [BANKS-1:0] operand_claim_q, result_claim_q;
  reg [ADDRESS_BITS-1:0] operand_address_q, result_address_q;
  reg [127:0] result_data_q, result_pair_data_q;
  reg [15:0] result_mask_q;
  reg operand_valid_q, result_pair_q;
  wire result_pair = EPILOGUES == 2 && result_valid_i[EPILOGUES-1];
  // A pair touches the same words as sixteen bytes that start one later.
  nngen_bank_claim #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) claim_operand (
      .address_i({operand_address_i[ADDRESS_BITS-1:1], operand_address_i[0] || operand_pair_i}), .claim_o(operand_claim));
  nngen_bank_claim #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) claim_result (
      .address_i({result_address_i[ADDRESS_BITS-1:1], result_address_i[0] || result_pair}), .claim_o(result_claim));
  always @(posedge clk_i) begin
    operand_valid_q <= operand_valid_i;
    operand_claim_q <= operand_valid_i ? operand_claim : NONE;
    operand_address_q <= operand_address_i;
    result_claim_q <= result_valid_i[0] ? result_claim : NONE;
    {result_address_q, result_mask_q, result_data_q} <= {result_address_i, result_column_mask, result_columns};
    {result_pair_q, result_pair_data_q} <= {result_pair, result_data_i[128*(EPILOGUES-1)+:128]};
  end

  // The streams that may wait.
  wire [BANKS-1:0] load_claim, store_claim;
  wire [BANKS*PIXELS-1:0] tap_claims;
  wire [ADDRESS_BITS-1:0] load_address, store_address;
  wire [ADDRESS_BITS*PIXELS-1:0] tap_addresses;
  wire [127:0] load_data;
  wire [15:0] load_mask;
  wire load_waiting, store_waiting, tap_waiting, load_last;

  wire load_grant = load_waiting && (load_claim & operand_claim_q) == 0;
  wire tap_clashes = (tap_claims & {PIXELS / 2{result_claim_q | store_claim, operand_claim_q | load_claim}}) != 0;
  assign store_grant_o = store_waiting && (store_claim & result_claim_q) == 0;
  assign tap_grant_o = tap_waiting && !tap_hold_i && !tap_clashes;
  assign tap_blocked_o = tap_waiting && !tap_hold_i && tap_clashes;
  assign load_done_o = load_grant && load_last;

  nngen_bank_request #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .TAG_BITS(145)) load (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(load_valid_i), .ready_o(load_ready_o), .address_i(load_address_i),
      .tag_i({load_last_i, load_column_mask, load_columns}), .valid_o(load_waiting), .grant_i(load_grant),
      .claim_o(load_claim), .address_o(load_address), .tag_o({load_last, load_mask, load_data}));

  nngen_bank_request #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .TAG_BITS(STORE_TAG_BITS)) store (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(store_valid_i), .ready_o(store_ready_o), .address_i(store_address_i),
      .tag_i(store_tag_i), .valid_o(store_waiting), .grant_i(store_grant_o),
      .claim_o(store_claim), .address_o(store_address), .tag_o(store_tag_o));

  nngen_bank_request #(
      .BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .ADDRESSES(PIXELS), .TAG_BITS(TAP_TAG_BITS)
  ) tap (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(tap_valid_i), .ready_o(tap_ready_o), .address_i(tap_addresses_i),
      .tag_i(tap_tag_i), .valid_o(tap_waiting), .grant_i(tap_grant_o),
      .claim_o(tap_claims), .address_o(tap_addresses), .tag_o(tap_tag_o));

  genvar pair;
  generate
    for (pair = 0; pair < PIXELS / 2; pair = pair + 1) begin : g_pair
      localparam A = 2 * pair, B = A + 1;
      wire [BANKS*128-1:0] a_words, b_words;
      wire [BANKS*256-1:0] a_pairs;
      wire unused = &{1'b0, a_words, b_words, a_pairs};
      nngen_bank_set #(
          .BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .BANKS_IN_URAM(BANKS_IN_URAM),
          .HAS_PAIRS(EPILOGUES - 1)
      ) banks (
          .clk_i(clk_i), .tap_grant_i(tap_grant_o),
          .tap_claim_a_i(tap_claims[BANKS*A+:BANKS]), .tap_address_a_i(tap_addresses[ADDRESS_BITS*A+:ADDRESS_BITS]),
          .tap_claim_b_i(tap_claims[BANKS*B+:BANKS]), .tap_address_b_i(tap_addresses[ADDRESS_BITS*B+:ADDRESS_BITS]),
          .tap_data_a_o(tap_data_o[128*A+:128]), .tap_data_b_o(tap_data_o[128*B+:128]),
          .operand_claim_i(pair == 0 ? operand_claim_q : NONE), .operand_address_i(operand_address_q),
          .store_grant_i(store_grant_o), .store_claim_i(pair == 0 ? store_claim : NONE), .store_address_i(store_address),
          .load_grant_i(load_grant), .load_claim_i(load_claim), .load_address_i(load_address), .load_mask_i(load_mask),
          .load_data_i(load_data), .result_claim_i(result_claim_q), .result_address_i(result_address_q),
          .result_mask_i(result_mask_q), .result_data_i(result_data_q), .result_pair_i(result_pair_q),
          .result_pair_data_i(result_pair_data_q), .a_pairs_o(a_pairs), .a_words_o(a_words), .b_words_o(b_words));
    end

    if (EPILOGUES == 2) begin : g_pair_reader
      nngen_pair_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_pair (
          .clk_i(clk_i), .word_i(operand_address_q[ADDRESS_BITS-1:4]), .pairs_i(g_pair[0].a_pairs),
          .data_o(operand_data_o[128+:128]));
    end
  endgenerate

  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_operand (
      .clk_i(clk_i), .grant_i(operand_valid_q), .address_i(operand_address_q), .banks_i(g_pair[0].a_words),
      .data_o(operand_data_o[127:0]));
  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_store (
      .clk_i(clk_i), .grant_i(store_grant_o), .address_i(store_address), .banks_i(g_pair[0].b_words),
      .data_o(store_data_o));

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(BANKS >= 1 && BANKS <= 1 << BANK_BITS, "BANK_BITS can name every bank")
    `NNGEN_ASSERT(EPILOGUES == 1 || BANKS_IN_URAM != 0, "only UltraRAM moves pairs of words")
  end

  reg writes_result_q;
  always @(posedge clk_i) writes_result_q <= !reset_i && result_valid_i[0] && result_mask_i != 0;

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(result_claim_q != 0 || !writes_result_q, "results go to a bank that exists")
    `NNGEN_ASSERT(!result_pair || (result_address_i[3:0] == 0 && &result_mask_i), "a pair of results is two whole words")
    `NNGEN_ASSERT(!(operand_pair_i && operand_valid_i) || operand_address_i[3:0] == 0, "a pair of operands starts on a word")
    `NNGEN_ASSERT(load_claim != 0 || !load_waiting, "loads go to a bank that exists")
    `NNGEN_ASSERT(store_claim != 0 || !store_waiting, "stores come from a bank that exists")
  end
`endif
endmodule

`default_nettype wire
