`default_nettype none
`include "nngen_assertions.vh"

// Holds a stream's next access, with the banks that it claims, until the arbiter grants it.
module nngen_bank_request #(
    parameter BANKS     = 4,
    parameter BANK_BITS = 2,
    parameter WORD_BITS = 11,
    parameter TAG_BITS  = 1
) (
    input  wire                           clk_i,
    input  wire                           reset_i,
    input  wire                           valid_i,
    output wire                           ready_o,
    input  wire [BANK_BITS+WORD_BITS+3:0] address_i,
    input  wire [           TAG_BITS-1:0] tag_i,
    output wire                           valid_o,
    input  wire                           grant_i,
    output wire [              BANKS-1:0] claim_o,
    output wire [BANK_BITS+WORD_BITS+3:0] address_o,
    output wire [           TAG_BITS-1:0] tag_o
);
  wire [BANKS-1:0] claim, held_claim;

  nngen_bank_claim #(.BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS)) decode (
      .address_i(address_i), .claim_o(claim));

  nngen_skid_buffer #(.WIDTH(BANKS + BANK_BITS + WORD_BITS + 4 + TAG_BITS)) buffer (
      .clk_i(clk_i), .reset_i(reset_i),
      .valid_i(valid_i), .ready_o(ready_o), .data_i({claim, address_i, tag_i}),
      .valid_o(valid_o), .ready_i(grant_i), .data_o({held_claim, address_o, tag_o}));

  assign claim_o = valid_o ? held_claim : {BANKS{1'b0}};

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!grant_i || valid_o, "only a waiting access is granted")
  end
`endif
endmodule

`default_nettype wire
