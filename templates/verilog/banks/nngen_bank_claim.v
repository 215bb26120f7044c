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

  genvar index;
  generate
    for (index = 0; index < BANKS; index = index + 1) begin : g_bank
      localparam [31:0] THIS = index;
      localparam [31:0] BELOW = index - 1;
      assign claim_o[index] = bank == THIS[BANK_BITS-1:0] || (spills && bank == BELOW[BANK_BITS-1:0]);
    end
  endgenerate
endmodule

`default_nettype wire
