`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_latencies.vh"
`include "nngen_pixel.vh"

// Hands a finished pair's sums to the epilogue one vector of lanes at a time, with where each belongs.
// The command's interval keeps the next pair from finishing before this one is out.
module nngen_drain #(
    parameter ADDRESS_BITS = 17,
    parameter LANES        = 16
) (
    input  wire                          clk_i,
    input  wire                          reset_i,
    input  wire [                   7:0] group_lanes_i,
    input  wire [                   7:0] last_group_lanes_i,
    input  wire                          wide_input_i,
    input  wire                          wide_output_i,
    input  wire                          wide_operand_i,
    input  wire                          splat_operand_i,
    input  wire                          pair_issued_i,
    input  wire                          has_b_i,
    input  wire [`NNGEN_TARGET_BITS-1:0] target_a_i,
    input  wire [`NNGEN_TARGET_BITS-1:0] target_b_i,
    input  wire [                   5:0] channel_entry_i,
    input  wire                          last_group_i,
    input  wire                          final_i,
    input  wire                          finished_i,
    output wire                          pick_o,
    output wire                          pick_b_o,
    output wire [                   2:0] pick_slice_o,
    output reg                           valid_o,             // From here on, in step with the picked sums.
    output reg                           low_bytes_o,         // These sums join the ones before.
    output reg  [                   5:0] channel_entry_o,
    output reg  [      ADDRESS_BITS-1:0] output_address_o,
    output reg  [      ADDRESS_BITS-1:0] operand_address_o,
    output reg  [                   4:0] lanes_o,
    output reg  [                   2:0] slice_o,
    output reg                           ends_pool_o,
    output reg                           final_o
);
  localparam TARGET_BITS = `NNGEN_TARGET_BITS;
  localparam [31:0] VECTOR = LANES;

  wire [TARGET_BITS-1:0] target_a, target_b;
  wire [7:0] lanes;
  wire [5:0] channel_entry;
  wire has_b, is_final, has_room, has_pair;
  reg [2:0] slice_q;
  reg [7:0] done_lanes_q;
  reg active_q, pixel_b_q, pause_q;

  wire pauses = `NNGEN_DRAIN_PAUSES(wide_input_i, wide_output_i, wide_operand_i);
  wire ends_pixel = !pauses || pause_q;
  wire [7:0] lanes_left = lanes - done_lanes_q;
  wire last_slice = lanes_left <= VECTOR[7:0];
  wire ends_pair = active_q && ends_pixel && pixel_b_q && last_slice;
  wire [TARGET_BITS-1:0] target = pixel_b_q ? target_b : target_a;
  wire [ADDRESS_BITS-1:0] narrow_offset = {{ADDRESS_BITS - 8{1'b0}}, done_lanes_q};

  nngen_fifo #(.WIDTH(2 * TARGET_BITS + 16), .DEPTH_BITS(5)) pairs (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(pair_issued_i), .ready_o(has_room),
      .data_i({target_a_i, target_b_i, last_group_i ? last_group_lanes_i : group_lanes_i, channel_entry_i, has_b_i,
               final_i}),
      .valid_o(has_pair), .ready_i(ends_pair),
      .data_o({target_a, target_b, lanes, channel_entry, has_b, is_final}));

  always @(posedge clk_i) begin
    if (finished_i) begin
      {pixel_b_q, pause_q} <= 2'b00;
      slice_q <= 0;
      done_lanes_q <= 0;
    end else if (active_q) begin
      pause_q <= !ends_pixel;
      if (ends_pixel) pixel_b_q <= !pixel_b_q;
      if (ends_pixel && pixel_b_q) begin
        slice_q <= slice_q + 1'b1;
        done_lanes_q <= done_lanes_q + VECTOR[7:0];
      end
    end
    low_bytes_o <= wide_input_i && pixel_b_q;
    channel_entry_o <= channel_entry + {3'd0, slice_q};
    output_address_o <= target[`NNGEN_TARGET_OUTPUT_ADDRESS] + (narrow_offset << wide_output_i);
    operand_address_o <= target[`NNGEN_TARGET_OPERAND_ADDRESS] +
                         (splat_operand_i ? 0 : narrow_offset << wide_operand_i);
    lanes_o <= last_slice ? lanes_left[4:0] : VECTOR[4:0];
    slice_o <= slice_q;
    ends_pool_o <= target[`NNGEN_TARGET_ENDS_POOL];
  end

  always @(posedge clk_i)
    if (reset_i) begin
      {active_q, valid_o, final_o} <= 3'b000;
    end else begin
      active_q <= finished_i || (active_q && !ends_pair);
      valid_o  <= pick_o && (pixel_b_q ? has_b : !wide_input_i);
      final_o  <= ends_pair && is_final;
    end

  assign pick_o = active_q && !pause_q;
  assign pick_b_o = pixel_b_q;
  assign pick_slice_o = slice_q;

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(ADDRESS_BITS > 8, "an address is wider than a number of lanes")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!pair_issued_i || has_room, "its queue is deeper than the pairs that the array can hold")
    `NNGEN_ASSERT(!active_q || has_pair, "only a pair that was issued finishes")
    `NNGEN_ASSERT(!finished_i || !active_q || ends_pair, "a pair finishes only once the one before is out")
  end
`endif
endmodule

`default_nettype wire
