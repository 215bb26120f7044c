`default_nettype none
`include "nngen_assertions.vh"

// Holds a stream's next access, with the banks that each of its addresses claims, until the arbiter grants it.
module nngen_bank_request #(
    parameter BANKS     = 4,
    parameter BANK_BITS = 2,
    parameter WORD_BITS = 11,
    parameter ADDRESSES = 1,
    parameter TAG_BITS  = 1
) (
    input  wire                                         clk_i,
    input  wire                                         reset_i,
    input  wire                                         valid_i,
    output wire                                         ready_o,
    input  wire [(BANK_BITS+WORD_BITS+4)*ADDRESSES-1:0] address_i,
    input  wire [                         TAG_BITS-1:0] tag_i,
    output wire                                         valid_o,
    input  wire                                         grant_i,
    output wire [                  BANKS*ADDRESSES-1:0] claim_o,
    output wire [(BANK_BITS+WORD_BITS+4)*ADDRESSES-1:0] address_o,
    output wire [                         TAG_BITS-1:0] tag_o
);
  localparam ADDRESS_BITS = BANK_BITS + WORD_BITS + 4;

  wire [BANKS*ADDRESSES-1:0] claim;

  genvar index;
  generate
    for (index = 0; index < ADDRESSES; index = index + 1) begin : g_address
      nngen_bank_claim #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) decode (
          .address_i(address_i[ADDRESS_BITS*index+:ADDRESS_BITS]), .claim_o(claim[BANKS*index+:BANKS]));
    end
  endgenerate

  nngen_skid_buffer #(.WIDTH((BANKS + ADDRESS_BITS) * ADDRESSES + TAG_BITS), .CLEARED(BANKS * ADDRESSES)) buffer (
      .clk_i(clk_i), .reset_i(reset_i),
      .valid_i(valid_i), .ready_o(ready_o), .data_i({tag_i, address_i, claim}),
      .valid_o(valid_o), .ready_i(grant_i), .data_o({tag_o, address_o, claim_o}));

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!grant_i || valid_o, "only a waiting access is granted")
  end
`endif
endmodule

`default_nettype wire
