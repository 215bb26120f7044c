`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_commands.vh"
`include "nngen_pixel.vh"

// Walks a command's output pixels for each group of channels, the outermost level, and pairs them up.
// Pairs run on across row ends, but not across groups. A 16-bit pixel is a pair by itself.
module nngen_pixel_walker #(
    parameter ADDRESS_BITS = 17,
    parameter LANES        = 16,
    parameter ROW_BITS     = 10
) (
    input  wire                          clk_i,
    input  wire                          reset_i,
    input  wire                          start_i,
    input  wire [                  79:0] repeats_i,
    input  wire [      ADDRESS_BITS-1:0] input_address_i,
    input  wire [                 119:0] input_jumps_i,
    input  wire [      ADDRESS_BITS-1:0] output_address_i,
    input  wire [                 119:0] output_jumps_i,
    input  wire [      ADDRESS_BITS-1:0] operand_address_i,
    input  wire [                 119:0] operand_jumps_i,
    input  wire [                  15:0] x_start_i,
    input  wire [                  79:0] x_jumps_i,
    input  wire [                  15:0] y_start_i,
    input  wire [                  79:0] y_jumps_i,
    input  wire [          ROW_BITS-1:0] weight_row_i,
    input  wire [          ROW_BITS-1:0] group_rows_i,
    input  wire [                   5:0] channel_entry_i,
    input  wire [                   5:0] group_entries_i,
    input  wire [                   1:0] pool_levels_i,
    input  wire                          wide_input_i,
    output reg                           valid_o,
    input  wire                          ready_i,
    output reg                           has_b_o,
    output reg  [`NNGEN_SOURCE_BITS-1:0] source_a_o,
    output reg  [`NNGEN_SOURCE_BITS-1:0] source_b_o,
    output reg  [`NNGEN_TARGET_BITS-1:0] target_a_o,
    output reg  [`NNGEN_TARGET_BITS-1:0] target_b_o,
    output reg  [          ROW_BITS-1:0] weight_row_o,
    output reg  [                   5:0] channel_entry_o,
    output reg                           last_group_o,
    output reg                           final_o
);
  localparam GROUP_LEVEL = `NNGEN_PIXEL_LEVELS, LEVELS = GROUP_LEVEL + 1;
  localparam [31:0] HALF_VECTOR = LANES;

  wire [LEVELS:0] carry;
  wire [ADDRESS_BITS-1:0] input_address, output_address, operand_address;
  wire [15:0] x, y;
  reg [`NNGEN_SOURCE_BITS-1:0] source_q;
  reg [`NNGEN_TARGET_BITS-1:0] target_q;
  reg [ROW_BITS-1:0] weight_row_q;
  reg [5:0] channel_entry_q;
  reg [15:0] groups_left_q;
  reg active_q, waiting_q;

  wire ends_group = carry[GROUP_LEVEL];
  wire ends_walk = carry[LEVELS];
  wire completes = waiting_q || wide_input_i || ends_group;
  wire step = active_q && (!completes || !valid_o || ready_i);

  wire [`NNGEN_SOURCE_BITS-1:0] source;
  wire [`NNGEN_TARGET_BITS-1:0] target;
  assign source[`NNGEN_SOURCE_ADDRESS] = input_address;
  assign source[`NNGEN_SOURCE_X] = x;
  assign source[`NNGEN_SOURCE_Y] = y;
  assign target[`NNGEN_TARGET_OUTPUT_ADDRESS] = output_address;
  assign target[`NNGEN_TARGET_OPERAND_ADDRESS] = operand_address;
  assign target[`NNGEN_TARGET_ENDS_POOL] = carry[{1'b0, pool_levels_i}];

  nngen_loop_nest #(.LEVELS(LEVELS)) nest (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .repeats_i(repeats_i), .carry_o(carry));
  nngen_loop_value #(.LEVELS(LEVELS), .WIDTH(ADDRESS_BITS), .FIELD_BITS(24)) walk_input (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(input_address_i), .jumps_i(input_jumps_i), .value_o(input_address));
  nngen_loop_value #(.LEVELS(LEVELS), .WIDTH(ADDRESS_BITS), .FIELD_BITS(24)) walk_output (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(output_address_i), .jumps_i(output_jumps_i), .value_o(output_address));
  nngen_loop_value #(.LEVELS(LEVELS), .WIDTH(ADDRESS_BITS), .FIELD_BITS(24)) walk_operand (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(operand_address_i), .jumps_i(operand_jumps_i), .value_o(operand_address));
  nngen_loop_value #(.LEVELS(LEVELS)) walk_x (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(x_start_i), .jumps_i(x_jumps_i), .value_o(x));
  nngen_loop_value #(.LEVELS(LEVELS)) walk_y (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(y_start_i), .jumps_i(y_jumps_i), .value_o(y));

  always @(posedge clk_i) begin
    if (start_i) begin
      weight_row_q <= weight_row_i;
      channel_entry_q <= channel_entry_i;
      groups_left_q <= repeats_i[16*GROUP_LEVEL+:16];
    end else if (step && ends_group) begin
      weight_row_q <= weight_row_q + group_rows_i;
      channel_entry_q <= channel_entry_q + group_entries_i;
      groups_left_q <= groups_left_q - 1'b1;
    end
    if (step) {source_q, target_q} <= {source, target};
    if (step && completes) begin
      has_b_o <= waiting_q || wide_input_i;
      source_a_o <= waiting_q ? source_q : source;
      target_a_o <= waiting_q ? target_q : target;
      source_b_o[`NNGEN_SOURCE_ADDRESS] <= wide_input_i ? input_address + HALF_VECTOR[ADDRESS_BITS-1:0] : input_address;
      source_b_o[`NNGEN_SOURCE_X] <= x;
      source_b_o[`NNGEN_SOURCE_Y] <= y;
      target_b_o <= target;
      weight_row_o <= weight_row_q;
      channel_entry_o <= channel_entry_q;
      last_group_o <= groups_left_q == 0;
      final_o <= ends_walk;
    end
  end

  always @(posedge clk_i)
    if (reset_i) begin
      active_q  <= 1'b0;
      waiting_q <= 1'b0;
      valid_o   <= 1'b0;
    end else begin
      active_q <= start_i || (active_q && !(step && ends_walk));
      if (step) waiting_q <= !completes;
      valid_o <= (step && completes) || (valid_o && !ready_i);
    end

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!start_i || !(active_q || valid_o), "a walk starts only after the one before")
  end
`endif
endmodule

`default_nettype wire
