`default_nettype none

// Picks one stream's bytes from the banks' outputs and puts them in address order.
module nngen_bank_reader #(
    parameter BANKS     = 4,
    parameter BANK_BITS = 2,
    parameter WORD_BITS = 11
) (
    input  wire                           clk_i,
    input  wire                           grant_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] address_i,
    input  wire [          128*BANKS-1:0] banks_i,
    output reg  [                  127:0] data_o
);
  reg [BANK_BITS-1:0] bank_q, bank_q2, next_bank_q2;
  reg [3:0] offset_q, offset_q2, offset_q3, offset_q4;
  reg [15:0] spilled_q2;
  reg last_word_q;
  reg [127:0] columns_q;

  // The readers of a tap have one grant between them, and each enables 128 bits with it.
  wire [3:0] granted;
  nngen_replica #(.WIDTH(4)) grants (.clk_i(clk_i), .data_i({granted[2:0], grant_i}), .data_o(granted));

  always @(posedge clk_i) begin
    {bank_q, last_word_q, offset_q} <= {address_i[4+WORD_BITS+:BANK_BITS], &address_i[4+:WORD_BITS], address_i[3:0]};
    {bank_q2, next_bank_q2, offset_q2} <= {bank_q, bank_q + 1'b1, offset_q};
    spilled_q2 <= last_word_q ? ~(16'hffff << offset_q) : 16'd0;
    {offset_q4, offset_q3} <= {offset_q3, offset_q2};
  end

  wire [127:0] words[0:(1<<BANK_BITS)-1];
  genvar index;
  generate
    for (index = 0; index < (1 << BANK_BITS); index = index + 1) begin : g_word
      assign words[index] = banks_i[128*(index<BANKS?index : BANKS-1)+:128];
    end
    for (index = 0; index < 16; index = index + 1) begin : g_column
      reg [BANK_BITS-1:0] bank_q3;
      always @(posedge clk_i) begin
        if (granted[2]) columns_q[8*index+:8] <= words[bank_q3][8*index+:8];
        if (granted[1]) bank_q3 <= spilled_q2[index] ? next_bank_q2 : bank_q2;
      end
    end
  endgenerate

  wire [127:0] in_order;
  nngen_rotate #(.ITEM_BITS(8)) rotate (.items_i(columns_q), .by_i(offset_q4), .items_o(in_order));
  always @(posedge clk_i) if (granted[3]) data_o <= in_order;
endmodule

`default_nettype wire
