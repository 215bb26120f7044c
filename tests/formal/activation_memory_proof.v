// Whatever the six streams ask for at once, each read of a byte gives what was last written to it, unless a write meets
// it in the same cycle. An access that nothing competes with is granted. One bit of the byte stands for all.
`include "nngen_latencies.vh"
module activation_memory_proof #(
    parameter READER = 0,  // The one that is checked: the first tap, the second, the store or the operand.
    parameter BYTE   = 33
) (
    input wire         clk_i,
    input wire         tap_valid_i,
    input wire [ 11:0] tap_addresses_i,
    input wire         tap_hold_i,
    input wire         operand_valid_i,
    input wire [  5:0] operand_address_i,
    input wire         result_valid_i,
    input wire [  5:0] result_address_i,
    input wire [ 15:0] result_mask_i,
    input wire [127:0] result_data_i,
    input wire         load_valid_i,
    input wire [  5:0] load_address_i,
    input wire [ 15:0] load_mask_i,
    input wire [127:0] load_data_i,
    input wire         store_valid_i,
    input wire [  5:0] store_address_i
);
  localparam LATENCY = `NNGEN_BANK_READ_CYCLES;
  reg reset_i = 1;

  wire [255:0] tap_data_o;
  wire [127:0] operand_data_o, store_data_o;
  wire [11:0] tap_tag_o;
  wire [5:0] store_tag_o;
  wire tap_ready_o, tap_grant_o, tap_blocked_o, load_ready_o, load_done_o, store_ready_o, store_grant_o;
  nngen_activation_memory #(.BANKS(2), .BANK_BITS(1), .WORD_BITS(1), .TAP_TAG_BITS(12), .STORE_TAG_BITS(6)) dut (
      .tap_tag_i(tap_addresses_i), .operand_pair_i(1'b0), .load_last_i(1'b1), .store_tag_i(store_address_i), .*);

  // Whether a write reaches the byte, and the bit that it has for it.
  function [1:0] effect(input [5:0] address, input [15:0] mask, input [127:0] data);
    reg [5:0] place;
    begin
      place  = BYTE - address;
      effect = {place < 16 && mask[place[3:0]], data[8*place[3:0]]};
    end
  endfunction

  wire load_waits, load_reaches, load_bit;
  nngen_skid_buffer #(.WIDTH(2)) loads (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(load_valid_i), .ready_o(), .valid_o(load_waits), .ready_i(load_done_o),
      .data_i(effect(load_address_i, load_mask_i, load_data_i)), .data_o({load_reaches, load_bit}));

  reg result_reaches, result_bit, has_result, has_operand, is_known = 0, value;
  reg [5:0] operand_address;
  reg [LATENCY-1:0] due = 0, expected;
  reg [4*LATENCY-1:0] places;

  wire by_load = !reset_i && load_done_o && load_reaches, by_result = has_result && result_reaches;
  wire [5:0] place = BYTE - (READER == 3 ? operand_address : READER == 2 ? store_tag_o : tap_tag_o[6*(READER%2)+:6]);
  wire reads = READER == 3 ? has_operand : READER == 2 ? store_grant_o : tap_grant_o;
  wire [127:0] data = READER == 3 ? operand_data_o : READER == 2 ? store_data_o : tap_data_o[128*(READER%2)+:128];

  always @(posedge clk_i) begin
    reset_i <= 0;
    {has_result, result_reaches, result_bit} <= {result_valid_i, effect(result_address_i, result_mask_i, result_data_i)};
    {has_operand, operand_address} <= {operand_valid_i, operand_address_i};
    if (by_load || by_result) {is_known, value} <= {by_load != by_result && !reset_i, by_load ? load_bit : result_bit};
    due <= {due, reads && place < 16 && is_known && !by_load && !by_result};
    {expected, places} <= {expected[LATENCY-2:0], value, places[4*LATENCY-5:0], place[3:0]};
  end

  always @*
    if (!reset_i) begin
      if (due[LATENCY-1]) assert (data[8*places[4*LATENCY-1-:4]] == expected[LATENCY-1]);
      if (!has_operand) assert (load_done_o == load_waits);
      if (!has_result) assert (store_ready_o || store_grant_o);
      if (!has_operand && !has_result && !load_waits && !store_grant_o) assert (!tap_blocked_o);
    end
endmodule
