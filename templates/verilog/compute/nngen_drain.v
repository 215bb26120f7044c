`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_pixel.vh"

// Hands a finished bundle's sums to the epilogue one vector of lanes at a time, with where each belongs.
// Slices hold consecutive channels, which may leave in pairs; or, in a stack, the same channels of further pixels,
// with one operand. The command's interval keeps the next bundle from finishing before this one is out.
module nngen_drain #(
    parameter ADDRESS_BITS = 17,
    parameter PIXELS       = 2,
    parameter LANES        = 16
) (
    input  wire                                 clk_i,
    input  wire                                 reset_i,
    input  wire [                          7:0] group_lanes_i,
    input  wire [                          7:0] last_group_lanes_i,
    input  wire                                 wide_input_i,
    input  wire                                 wide_output_i,
    input  wire                                 wide_operand_i,
    input  wire                                 splat_operand_i,
    input  wire                                 pauses_i,
    input  wire                                 pairs_i,
    input  wire [                          2:0] stack_repeats_i,
    input  wire [             ADDRESS_BITS-1:0] stack_stride_i,
    input  wire                                 bundle_issued_i,
    input  wire [                   PIXELS-1:0] filled_i,
    input  wire [`NNGEN_TARGET_BITS*PIXELS-1:0] targets_i,
    input  wire [                          5:0] channel_entry_i,
    input  wire                                 last_group_i,
    input  wire                                 final_i,
    input  wire                                 finished_i,
    output wire                                 pick_o,
    output wire [                          1:0] pick_pixel_o,
    output wire [                          2:0] pick_slice_o,
    output reg                                  valid_o,             // From here on, one cycle after the pick.
    output reg                                  pair_valid_o,
    output reg                                  low_bytes_o,         // These sums join the ones before.
    output reg  [                          5:0] channel_entry_o,
    output wire [             ADDRESS_BITS-1:0] output_address_o,
    output wire [             ADDRESS_BITS-1:0] operand_address_o,
    output reg  [                          4:0] lanes_o,
    output reg  [                          2:0] slice_o,
    output reg                                  ends_pool_o,
    output reg                                  final_o
);
  localparam TARGET_BITS = `NNGEN_TARGET_BITS;
  localparam LANE_BITS = $clog2(LANES);
  localparam [31:0] VECTOR = LANES;

  wire [TARGET_BITS*PIXELS-1:0] targets;
  wire [PIXELS-1:0] filled;
  wire [LANE_BITS-1:0] last_lane;
  wire [5:0] channel_entry;
  wire [2:0] last_slice;
  wire is_final, has_room, has_bundle;
  reg [$clog2(PIXELS)-1:0] pixel_q;
  reg [2:0] slice_q;
  reg active_q, pause_q;
  reg [ADDRESS_BITS-1:0] output_base_q, output_offset_q, operand_base_q, operand_offset_q, stack_offset_q;

  wire stacks = stack_repeats_i != 0;
  wire ends_pixel = !pauses_i || pause_q;
  wire ends_slice = ends_pixel && &pixel_q;
  wire ends_bundle = active_q && ends_slice && slice_q == (last_slice & {2'b11, !pairs_i});
  wire [ADDRESS_BITS-1:0] narrow_offset = {{ADDRESS_BITS - 3{1'b0}}, slice_q} << LANE_BITS;
  wire gives = pick_o && filled[pixel_q] && (pixel_q[0] || !wide_input_i);
  wire [7:0] last_of_group = (last_group_i ? last_group_lanes_i : group_lanes_i) - 1'b1;
  wire unused = &{1'b0, last_of_group};

  reg [TARGET_BITS-1:0] target;
  integer pixel;
  always @* begin
    target = targets[0+:TARGET_BITS];
    for (pixel = 1; pixel < PIXELS; pixel = pixel + 1)
      if (pixel_q == pixel[$clog2(PIXELS)-1:0]) target = targets[TARGET_BITS*pixel+:TARGET_BITS];
  end

  nngen_fifo #(.WIDTH((TARGET_BITS + 1) * PIXELS + LANE_BITS + 10), .DEPTH_BITS(5)) bundles (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(bundle_issued_i), .ready_o(has_room),
      .data_i({targets_i, filled_i, last_of_group[LANE_BITS+:3] | stack_repeats_i, last_of_group[LANE_BITS-1:0],
               channel_entry_i, final_i}),
      .valid_o(has_bundle), .ready_i(ends_bundle),
      .data_o({targets, filled, last_slice, last_lane, channel_entry, is_final}));

  always @(posedge clk_i) begin
    if (finished_i) begin
      {slice_q, pixel_q, pause_q, stack_offset_q} <= 0;
    end else if (active_q) begin
      pause_q <= !ends_pixel;
      if (ends_pixel) pixel_q <= pixel_q + 1'b1;
      if (ends_slice) {slice_q, stack_offset_q} <= {slice_q + {1'b0, pairs_i, !pairs_i}, stack_offset_q + stack_stride_i};
    end
    low_bytes_o <= wide_input_i && pixel_q[0];
    channel_entry_o <= channel_entry + {3'd0, stacks ? 3'd0 : slice_q};
    output_base_q <= target[`NNGEN_TARGET_OUTPUT_ADDRESS];
    output_offset_q <= stacks ? stack_offset_q : narrow_offset << wide_output_i;
    operand_base_q <= target[`NNGEN_TARGET_OPERAND_ADDRESS];
    operand_offset_q <= splat_operand_i || stacks ? 0 : narrow_offset << wide_operand_i;
    lanes_o <= stacks || slice_q == last_slice ? {{5 - LANE_BITS{1'b0}}, last_lane} + 1'b1 : VECTOR[4:0];
    slice_o <= slice_q;
    ends_pool_o <= target[`NNGEN_TARGET_ENDS_POOL];
  end

  always @(posedge clk_i)
    if (reset_i) begin
      {active_q, valid_o, pair_valid_o, final_o} <= 4'b0000;
    end else begin
      active_q <= finished_i || (active_q && !ends_bundle);
      valid_o <= gives;
      pair_valid_o <= gives && pairs_i && slice_q != last_slice;
      final_o <= ends_bundle && is_final;
    end

  // Added after the registers, since reading the queue and choosing the pixel take half a cycle.
  assign output_address_o = output_base_q + output_offset_q;
  assign operand_address_o = operand_base_q + operand_offset_q;

  assign pick_o = active_q && !pause_q;
  assign pick_pixel_o = {PIXELS == 4 && pixel_q[$clog2(PIXELS)-1], pixel_q[0]};
  assign pick_slice_o = slice_q;

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(ADDRESS_BITS > 8, "an address is wider than a number of lanes")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!bundle_issued_i || has_room, "its queue is deeper than the bundles that the array can hold")
    `NNGEN_ASSERT(!bundle_issued_i || !stacks || (!pairs_i && {24'd0, group_lanes_i} <= LANES),
                  "each slice of a stack is a whole group")
    `NNGEN_ASSERT(!bundle_issued_i || !pairs_i || &last_of_group[LANE_BITS-1:0], "pairs are of whole vectors")
    `NNGEN_ASSERT(!active_q || has_bundle, "only a bundle that was issued finishes")
    `NNGEN_ASSERT(!finished_i || !active_q || ends_bundle, "a bundle finishes only once the one before is out")
  end
`endif
endmodule

`default_nettype wire
