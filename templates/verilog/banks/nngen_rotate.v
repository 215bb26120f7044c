`default_nettype none

// Rotates sixteen items towards index 0, in two steps of one LUT each.
module nngen_rotate #(
    parameter ITEM_BITS = 8
) (
    input  wire [16*ITEM_BITS-1:0] items_i,
    input  wire [             3:0] by_i,
    output wire [16*ITEM_BITS-1:0] items_o
);
  localparam BITS = 16 * ITEM_BITS;
  localparam FOUR = 4 * ITEM_BITS;

  wire [BITS-1:0] coarse = by_i[3] ?
      (by_i[2] ? {items_i[3*FOUR-1:0], items_i[BITS-1:3*FOUR]} : {items_i[2*FOUR-1:0], items_i[BITS-1:2*FOUR]}) :
      (by_i[2] ? {items_i[FOUR-1:0], items_i[BITS-1:FOUR]} : items_i);

  assign items_o = by_i[1] ?
      (by_i[0] ? {coarse[3*ITEM_BITS-1:0], coarse[BITS-1:3*ITEM_BITS]} :
                 {coarse[2*ITEM_BITS-1:0], coarse[BITS-1:2*ITEM_BITS]}) :
      (by_i[0] ? {coarse[ITEM_BITS-1:0], coarse[BITS-1:ITEM_BITS]} : coarse);
endmodule

`default_nettype wire
