`default_nettype none

// Keeps the largest or smallest of consecutive results in each lane, or its index: max pools, ReduceMax, ArgMax.
// A result that is a pool by itself passes straight through.
module nngen_selector #(
    parameter LANES          = 16,
    parameter SLICES         = 1,
    parameter HAS_ARG_SELECT = 1
) (
    input  wire                clk_i,
    input  wire                start_i,
    input  wire                smallest_i,
    input  wire                latest_i,     // Of equal values, the last wins.
    input  wire                index_i,
    input  wire                valid_i,
    input  wire                ends_pool_i,
    input  wire [         2:0] slice_i,
    input  wire [16*LANES-1:0] codes_i,
    output reg  [16*LANES-1:0] codes_o
);
  localparam SLICE_BITS = SLICES > 1 ? $clog2(SLICES) : 1;

  wire [SLICE_BITS-1:0] slice = SLICES > 1 ? slice_i[SLICE_BITS-1:0] : {SLICE_BITS{1'b0}};
  wire unused = &{1'b0, slice_i};
  reg [(1<<SLICE_BITS)-1:0] fresh_q;
  reg [15:0] count_q, count_q2;

  always @(posedge clk_i) begin
    count_q2 <= count_q;
    if (start_i) begin
      fresh_q <= {1 << SLICE_BITS{1'b1}};
      count_q <= 0;
    end else if (valid_i) begin
      fresh_q[slice] <= ends_pool_i;
      count_q <= ends_pool_i ? 16'd0 : count_q + 1'b1;
    end
  end

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      (* ram_style = "registers" *) reg [15:0] best[0:(1<<SLICE_BITS)-1];
      reg [15:0] index_q;
      reg [SLICE_BITS-1:0] slice_q;
      reg valid_q;

      wire [SLICE_BITS-1:0] copied_slice;
      wire valid, fresh, smallest;
      nngen_replica #(.WIDTH(SLICE_BITS + 3)) controls (
          .clk_i(clk_i), .data_i({valid_i, fresh_q[slice], smallest_i, slice}),
          .data_o({valid, fresh, smallest, copied_slice}));
      wire [SLICE_BITS-1:0] own_slice = SLICES > 1 ? copied_slice : {SLICE_BITS{1'b0}};

      // Flipping bits turns every kind of comparison into one of unsigned numbers.
      wire [15:0] flip = smallest ? 16'h7fff : 16'h8000;
      reg [15:0] key_q;
      // As a subtraction, which synthesis surely gives a carry chain.
      wire [17:0] margin = {1'b0, best[own_slice], 1'b0} - {1'b0, key_q, latest_i};
      wire unused_margin = &{1'b0, margin};

      always @(posedge clk_i) begin
        if (valid_q)
          codes_o[16*lane+:16] <= HAS_ARG_SELECT != 0 && index_i ? index_q : best[SLICES>1?slice_q : 0] ^ flip;
        if (valid && (fresh || margin[17])) begin
          best[own_slice] <= key_q;
          index_q <= count_q2;
        end
        key_q <= codes_i[16*lane+:16] ^ flip;
        {valid_q, slice_q} <= {valid, own_slice};
      end
    end
  endgenerate
endmodule

`default_nettype wire
