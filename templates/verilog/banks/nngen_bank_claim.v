`default_nettype none

// Works out which banks and words sixteen bytes at an address touch.
module nngen_bank_claim #(
    parameter BANKS     = 4,
    parameter BANK_BITS = 2,
    parameter WORD_BITS = 11
) (
    input  wire [BANK_BITS+WORD_BITS+3:0] address_i,
    output wire [              BANKS-1:0] claim_o
);
  wire [BANK_BITS-1:0] bank = address_i[4+WORD_BITS+:BANK_BITS];
  wire spills = &address_i[4+:WORD_BITS] && address_i[3:0] != 0;
  localparam LAST = (1 << BANK_BITS) - 1;
  wire [LAST:0] first = {{LAST{1'b0}}, 1'b1} << bank;
  wire [LAST:0] touched = first | ({first[LAST-1:0], first[LAST]} & {LAST + 1{spills}});
  wire unused = &{1'b0, touched};

  assign claim_o = touched[BANKS-1:0];
endmodule

`default_nettype wire
