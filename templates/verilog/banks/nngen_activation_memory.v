`default_nettype none
`include "nngen_assertions.vh"

// The activation banks as one byte-addressed memory for six streams of sixteen bytes a cycle.
//
//   port A of a bank goes to: operand reads, else load writes, else the first tap read
//   port B of a bank goes to: result writes, else store reads, else the second tap read
//
// Operands and results never wait, so the epilogue needs no back-pressure. Sharing a bank costs the other streams
// cycles and never correctness. An operand's grant follows its request by one cycle.
module nngen_activation_memory #(
    parameter BANKS          = 4,
    parameter BANK_BITS      = 2,
    parameter WORD_BITS      = 11,
    parameter BANKS_IN_URAM  = 0,
    parameter TAP_TAG_BITS   = 1,
    parameter STORE_TAG_BITS = 1
) (
    input  wire                           clk_i,
    input  wire                           reset_i,
    input  wire                           tap_valid_i,
    output wire                           tap_ready_o,
    input  wire [BANK_BITS+WORD_BITS+3:0] tap_address_a_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] tap_address_b_i,
    input  wire [       TAP_TAG_BITS-1:0] tap_tag_i,
    output wire [       TAP_TAG_BITS-1:0] tap_tag_o,          // Of the request that is next in line.
    input  wire                           tap_hold_i,
    output wire                           tap_grant_o,
    output wire                           tap_blocked_o,
    output wire [                  127:0] tap_data_a_o,
    output wire [                  127:0] tap_data_b_o,
    input  wire                           operand_valid_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] operand_address_i,
    output wire [                  127:0] operand_data_o,
    input  wire                           result_valid_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] result_address_i,
    input  wire [                   15:0] result_mask_i,
    input  wire [                  127:0] result_data_i,
    input  wire                           load_valid_i,
    output wire                           load_ready_o,
    input  wire [BANK_BITS+WORD_BITS+3:0] load_address_i,
    input  wire [                   15:0] load_mask_i,
    input  wire [                  127:0] load_data_i,
    input  wire                           load_last_i,
    output wire                           load_done_o,
    input  wire                           store_valid_i,
    output wire                           store_ready_o,
    input  wire [BANK_BITS+WORD_BITS+3:0] store_address_i,
    input  wire [     STORE_TAG_BITS-1:0] store_tag_i,
    output wire [     STORE_TAG_BITS-1:0] store_tag_o,
    output wire                           store_grant_o,
    output wire [                  127:0] store_data_o
);
  localparam ADDRESS_BITS = BANK_BITS + WORD_BITS + 4;

  // Writes are turned into column order before they wait.
  wire [127:0] load_columns, result_columns;
  wire [15:0] load_column_mask, result_column_mask;
  wire [3:0] load_turn = -load_address_i[3:0];
  wire [3:0] result_turn = -result_address_i[3:0];
  nngen_rotate #(.ITEM_BITS(8)) turn_load (.items_i(load_data_i), .by_i(load_turn), .items_o(load_columns));
  nngen_rotate #(.ITEM_BITS(1)) turn_load_mask (.items_i(load_mask_i), .by_i(load_turn), .items_o(load_column_mask));
  nngen_rotate #(.ITEM_BITS(8)) turn_result (.items_i(result_data_i), .by_i(result_turn), .items_o(result_columns));
  nngen_rotate #(.ITEM_BITS(1)) turn_result_mask (
      .items_i(result_mask_i), .by_i(result_turn), .items_o(result_column_mask));

  // The two streams that never wait.
  wire [BANKS-1:0] operand_claim, result_claim;
  reg [BANKS-1:0] operand_claim_q, result_claim_q;
  reg [ADDRESS_BITS-1:0] operand_address_q, result_address_q;
  reg [127:0] result_data_q;
  reg [15:0] result_mask_q;
  reg operand_valid_q;
  nngen_bank_claim #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) claim_operand (
      .address_i(operand_address_i), .claim_o(operand_claim));
  nngen_bank_claim #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) claim_result (
      .address_i(result_address_i), .claim_o(result_claim));
  always @(posedge clk_i) begin
    operand_valid_q <= operand_valid_i;
    operand_claim_q <= operand_valid_i ? operand_claim : {BANKS{1'b0}};
    operand_address_q <= operand_address_i;
    result_claim_q <= result_valid_i ? result_claim : {BANKS{1'b0}};
    {result_address_q, result_mask_q, result_data_q} <= {result_address_i, result_column_mask, result_columns};
  end

  // The streams that may wait.
  wire [BANKS-1:0] load_claim, store_claim, tap_claim_a, tap_claim_b, next_tap_claim_b;
  wire [ADDRESS_BITS-1:0] load_address, store_address, tap_address_a, tap_address_b;
  wire [127:0] load_data;
  wire [15:0] load_mask;
  wire load_waiting, store_waiting, tap_waiting, load_last;

  wire load_grant = load_waiting && (load_claim & operand_claim_q) == 0;
  wire tap_clashes = (tap_claim_a & (operand_claim_q | load_claim)) != 0 ||
                     (tap_claim_b & (result_claim_q | store_claim)) != 0;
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

  nngen_bank_claim #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) claim_tap_b (
      .address_i(tap_address_b_i), .claim_o(next_tap_claim_b));
  nngen_bank_request #(
      .BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .TAG_BITS(BANKS + ADDRESS_BITS + TAP_TAG_BITS)
  ) tap (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(tap_valid_i), .ready_o(tap_ready_o), .address_i(tap_address_a_i),
      .tag_i({next_tap_claim_b, tap_address_b_i, tap_tag_i}), .valid_o(tap_waiting), .grant_i(tap_grant_o),
      .claim_o(tap_claim_a), .address_o(tap_address_a), .tag_o({tap_claim_b, tap_address_b, tap_tag_o}));

  wire [BANKS-1:0] a_enable, b_enable;
  wire [BANKS*WORD_BITS-1:0] a_word, a_next_word, b_word, b_next_word;
  wire [BANKS*16-1:0] a_wraps, a_writes, b_wraps, b_writes;
  wire [127:0] a_write_data, b_write_data;
  wire [BANKS*128-1:0] a_read_data, b_read_data;

  nngen_bank_side #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) side_a (
      .clk_i(clk_i), .tap_grant_i(tap_grant_o), .tap_claim_i(tap_claim_a), .tap_address_i(tap_address_a),
      .read_claim_i(operand_claim_q), .read_address_i(operand_address_q),
      .write_claim_i(load_grant ? load_claim : {BANKS{1'b0}}), .write_address_i(load_address),
      .write_mask_i(load_mask), .write_data_i(load_data),
      .enable_o(a_enable), .word_o(a_word), .next_word_o(a_next_word), .wraps_o(a_wraps), .writes_o(a_writes),
      .data_o(a_write_data));

  nngen_bank_side #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) side_b (
      .clk_i(clk_i), .tap_grant_i(tap_grant_o), .tap_claim_i(tap_claim_b), .tap_address_i(tap_address_b),
      .read_claim_i(store_grant_o ? store_claim : {BANKS{1'b0}}), .read_address_i(store_address),
      .write_claim_i(result_claim_q), .write_address_i(result_address_q),
      .write_mask_i(result_mask_q), .write_data_i(result_data_q),
      .enable_o(b_enable), .word_o(b_word), .next_word_o(b_next_word), .wraps_o(b_wraps), .writes_o(b_writes),
      .data_o(b_write_data));

  genvar index;
  generate
    for (index = 0; index < BANKS; index = index + 1) begin : g_bank
      nngen_bank #(.WORD_BITS(WORD_BITS), .IN_URAM(BANKS_IN_URAM)) bank (
          .clk_i(clk_i),
          .a_enable_i(a_enable[index]), .a_word_i(a_word[WORD_BITS*index+:WORD_BITS]),
          .a_next_word_i(a_next_word[WORD_BITS*index+:WORD_BITS]), .a_wraps_i(a_wraps[16*index+:16]),
          .a_writes_i(a_writes[16*index+:16]), .a_data_i(a_write_data), .a_data_o(a_read_data[128*index+:128]),
          .b_enable_i(b_enable[index]), .b_word_i(b_word[WORD_BITS*index+:WORD_BITS]),
          .b_next_word_i(b_next_word[WORD_BITS*index+:WORD_BITS]), .b_wraps_i(b_wraps[16*index+:16]),
          .b_writes_i(b_writes[16*index+:16]), .b_data_i(b_write_data), .b_data_o(b_read_data[128*index+:128]));
    end
  endgenerate

  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_tap_a (
      .clk_i(clk_i), .grant_i(tap_grant_o), .address_i(tap_address_a), .banks_i(a_read_data), .data_o(tap_data_a_o));
  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_tap_b (
      .clk_i(clk_i), .grant_i(tap_grant_o), .address_i(tap_address_b), .banks_i(b_read_data), .data_o(tap_data_b_o));
  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_operand (
      .clk_i(clk_i), .grant_i(operand_valid_q), .address_i(operand_address_q), .banks_i(a_read_data),
      .data_o(operand_data_o));
  nngen_bank_reader #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) read_store (
      .clk_i(clk_i), .grant_i(store_grant_o), .address_i(store_address), .banks_i(b_read_data), .data_o(store_data_o));

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(BANKS >= 1 && BANKS <= 1 << BANK_BITS, "BANK_BITS can name every bank")
  end

  reg writes_result_q;
  always @(posedge clk_i) writes_result_q <= !reset_i && result_valid_i && result_mask_i != 0;

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(result_claim_q != 0 || !writes_result_q, "results go to a bank that exists")
    `NNGEN_ASSERT(load_claim != 0 || !load_waiting, "loads go to a bank that exists")
    `NNGEN_ASSERT(store_claim != 0 || !store_waiting, "stores come from a bank that exists")
  end
`endif
endmodule

`default_nettype wire
