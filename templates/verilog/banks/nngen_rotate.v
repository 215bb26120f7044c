`default_nettype none

// Rotates sixteen items towards index 0, or up and away from it, in two steps of one LUT each.
module nngen_rotate #(
    parameter ITEM_BITS = 8,
    parameter UP        = 0
) (
    input  wire [16*ITEM_BITS-1:0] items_i,
    input  wire [             3:0] by_i,
    output wire [16*ITEM_BITS-1:0] items_o
);
  localparam BITS = 16 * ITEM_BITS;
  localparam TURN = UP != 0 ? BITS : 0, ITEM = UP != 0 ? -ITEM_BITS : ITEM_BITS;
  // How many low bits go to the top, for each number of places.
  localparam BY_1 = TURN + ITEM, BY_2 = TURN + 2 * ITEM, BY_3 = TURN + 3 * ITEM;
  localparam BY_4 = TURN + 4 * ITEM, BY_8 = TURN + 8 * ITEM, BY_12 = TURN + 12 * ITEM;

  wire [BITS-1:0] coarse = by_i[3] ?
      (by_i[2] ? {items_i[BY_12-1:0], items_i[BITS-1:BY_12]} : {items_i[BY_8-1:0], items_i[BITS-1:BY_8]}) :
      (by_i[2] ? {items_i[BY_4-1:0], items_i[BITS-1:BY_4]} : items_i);

  assign items_o = by_i[1] ?
      (by_i[0] ? {coarse[BY_3-1:0], coarse[BITS-1:BY_3]} : {coarse[BY_2-1:0], coarse[BITS-1:BY_2]}) :
      (by_i[0] ? {coarse[BY_1-1:0], coarse[BITS-1:BY_1]} : coarse);
endmodule

`default_nettype wire
