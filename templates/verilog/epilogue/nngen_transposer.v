`default_nettype none
`include "nngen_assertions.vh"

// Takes results in squares of `side` vectors with `side` lanes, and gives each square's columns at its rows' addresses.
// Row i lies turned by i places across the lanes' RAMs, so a column is one element of each. One square is read while
// the next is written. It never stalls, since a square leaves at the greatest pace at which the next can come.
module nngen_transposer #(
    parameter ADDRESS_BITS = 17,
    parameter LANES        = 16
) (
    input  wire                    clk_i,
    input  wire                    reset_i,
    input  wire [             4:0] side_i,
    input  wire                    wide_i,     // Vectors come, and leave, at most every other cycle.
    input  wire                    valid_i,
    input  wire [ADDRESS_BITS-1:0] address_i,
    input  wire [    16*LANES-1:0] codes_i,
    input  wire                    final_i,    // With the last vector, or later.
    output reg                     valid_o,
    output reg  [ADDRESS_BITS-1:0] address_o,
    output reg  [    16*LANES-1:0] codes_o,
    output wire                    done_o
);
  localparam PLACE_BITS = $clog2(LANES);

  (* ram_style = "distributed" *) reg [ADDRESS_BITS-1:0] addresses[0:2*LANES-1];
  reg [ADDRESS_BITS-1:0] address_q, read_address_q;
  reg [16*LANES-1:0] turned_q, column_q;
  reg [PLACE_BITS-1:0] last_q, row_q, column_number_q, read_number_q;
  reg [PLACE_BITS:0] written_q;
  reg half_q, read_half_q, writes_q, completes_q, reading_q, pause_q, read_q, ending_q;

  wire [4:0] last = side_i - 1'b1;
  wire completes = valid_i && row_q == last_q;
  wire reads = reading_q && !pause_q;
  wire ends_column = reading_q && (!wide_i || pause_q);
  wire ends_square = ends_column && column_number_q == last_q;

  wire [255:0] turned, straightened;
  wire [7:0] row = {{8 - PLACE_BITS{1'b0}}, row_q}, read_number = {{8 - PLACE_BITS{1'b0}}, read_number_q};
  wire unused = &{1'b0, last, turned, straightened, row, read_number};
  nngen_rotate #(.ITEM_BITS(16), .UP(1)) turn (.items_i({16 / LANES{codes_i}}), .by_i(row[3:0]), .items_o(turned));
  nngen_rotate #(.ITEM_BITS(16)) straighten (
      .items_i({16 / LANES{column_q}}), .by_i(read_number[3:0]), .items_o(straightened));

  always @(posedge clk_i) begin
    if (writes_q) addresses[written_q] <= address_q;
    if (valid_i) {turned_q, address_q, written_q} <= {turned[16*LANES-1:0], address_i, half_q, row_q};
    if (reads) {read_address_q, read_number_q} <= {addresses[{read_half_q, column_number_q}], column_number_q};
    if (read_q) {codes_o, address_o} <= {straightened[16*LANES-1:0], read_address_q};
    if (completes_q) begin
      {column_number_q, pause_q} <= 0;
      read_half_q <= written_q[PLACE_BITS];
    end else if (reading_q) begin
      pause_q <= !ends_column;
      if (ends_column) column_number_q <= column_number_q + 1'b1;
    end
    last_q <= last[PLACE_BITS-1:0];
  end

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      localparam [31:0] PLACE = lane;
      (* ram_style = "distributed" *) reg [15:0] rows[0:2*LANES-1];
      wire [PLACE_BITS-1:0] held_row = PLACE[PLACE_BITS-1:0] - column_number_q;
      always @(posedge clk_i) begin
        if (writes_q) rows[written_q] <= turned_q[16*lane+:16];
        if (reads) column_q[16*lane+:16] <= rows[{read_half_q, held_row}];
      end
    end
  endgenerate

  always @(posedge clk_i)
    if (reset_i) begin
      {row_q, half_q, writes_q, completes_q, reading_q, read_q, valid_o, ending_q} <= 0;
    end else begin
      if (valid_i) row_q <= completes ? 0 : row_q + 1'b1;
      half_q <= half_q ^ completes;
      {writes_q, completes_q} <= {valid_i, completes};
      reading_q <= completes_q || (reading_q && !ends_square);
      {read_q, valid_o} <= {reads, read_q};
      ending_q <= final_i || (ending_q && !done_o);
    end

  assign done_o = ending_q && !(completes_q || reading_q || read_q);

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!valid_i || (side_i != 0 && {27'd0, side_i} <= LANES), "a square has 1 to LANES rows")
    `NNGEN_ASSERT(!completes_q || !reading_q || ends_square, "a square is out before the next is complete")
    `NNGEN_ASSERT(!ending_q || row_q == 0, "a command makes whole squares")
  end
`endif
endmodule

`default_nettype wire
