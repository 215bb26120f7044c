`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_commands.vh"
`include "nngen_pixel.vh"

// Walks a command's output pixels for each group of channels, the outermost level, and bundles them for the array.
// Bundles run on across row ends, but not across groups. A 16-bit pixel takes two places. Places left over repeat the
// last pixel, so that they claim no other bank.
module nngen_pixel_walker #(
    parameter ADDRESS_BITS = 17,
    parameter PIXELS       = 2,
    parameter LANES        = 16,
    parameter ROW_BITS     = 10
) (
    input  wire                                 clk_i,
    input  wire                                 reset_i,
    input  wire                                 start_i,
    input  wire [                         79:0] repeats_i,
    input  wire [             ADDRESS_BITS-1:0] input_address_i,
    input  wire [                        119:0] input_jumps_i,
    input  wire [             ADDRESS_BITS-1:0] output_address_i,
    input  wire [                        119:0] output_jumps_i,
    input  wire [             ADDRESS_BITS-1:0] operand_address_i,
    input  wire [                        119:0] operand_jumps_i,
    input  wire [                         15:0] x_start_i,
    input  wire [                         79:0] x_jumps_i,
    input  wire [                         15:0] y_start_i,
    input  wire [                         79:0] y_jumps_i,
    input  wire [                 ROW_BITS-1:0] weight_row_i,
    input  wire [                 ROW_BITS-1:0] group_rows_i,
    input  wire [                          5:0] channel_entry_i,
    input  wire [                          5:0] group_entries_i,
    input  wire [                          1:0] pool_levels_i,
    input  wire                                 wide_input_i,
    output reg                                  valid_o,
    input  wire                                 ready_i,
    output reg  [                   PIXELS-1:0] filled_o,
    output reg  [`NNGEN_SOURCE_BITS*PIXELS-1:0] sources_o,
    output reg  [`NNGEN_TARGET_BITS*PIXELS-1:0] targets_o,
    output reg  [                 ROW_BITS-1:0] weight_row_o,
    output reg  [                          5:0] channel_entry_o,
    output reg                                  last_group_o,
    output reg                                  final_o
);
  localparam GROUP_LEVEL = `NNGEN_PIXEL_LEVELS, LEVELS = GROUP_LEVEL + 1;
  localparam SOURCE_BITS = `NNGEN_SOURCE_BITS, TARGET_BITS = `NNGEN_TARGET_BITS;
  localparam [31:0] HALF_VECTOR = LANES;

  wire [LEVELS:0] carry;
  wire [ADDRESS_BITS-1:0] input_address, output_address, operand_address;
  wire [15:0] x, y;
  reg [ROW_BITS-1:0] weight_row_q;
  reg [5:0] channel_entry_q;
  reg [15:0] groups_left_q;
  reg [PIXELS-1:0] filled_q;
  reg active_q;

  wire ends_group = carry[GROUP_LEVEL];
  wire ends_walk = carry[LEVELS];
  wire [PIXELS-1:0] filled = wide_input_i ? ~(~filled_q << 2) : ~(~filled_q << 1);
  wire completes = filled[PIXELS-1] || ends_group;
  wire step = active_q && (!completes || !valid_o || ready_i);

  wire [TARGET_BITS-1:0] target;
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
    if (step && completes) begin
      filled_o <= filled;
      weight_row_o <= weight_row_q;
      channel_entry_o <= channel_entry_q;
      last_group_o <= groups_left_q == 0;
      final_o <= ends_walk;
    end
  end

  genvar place;
  generate
    for (place = 0; place < PIXELS; place = place + 1) begin : g_place
      wire [SOURCE_BITS-1:0] source;
      reg [SOURCE_BITS-1:0] source_q;
      reg [TARGET_BITS-1:0] target_q;
      wire second_half = wide_input_i && place % 2 == 1;
      wire waits = filled_q[place] && place < PIXELS - 1;

      assign source[`NNGEN_SOURCE_ADDRESS] = input_address + (second_half ? HALF_VECTOR[ADDRESS_BITS-1:0] : 0);
      assign source[`NNGEN_SOURCE_X] = x;
      assign source[`NNGEN_SOURCE_Y] = y;

      always @(posedge clk_i) begin
        if (step && completes) begin
          sources_o[SOURCE_BITS*place+:SOURCE_BITS] <= waits ? source_q : source;
          targets_o[TARGET_BITS*place+:TARGET_BITS] <= waits ? target_q : target;
        end
        if (step && !waits) {source_q, target_q} <= {source, target};
      end
    end
  endgenerate

  always @(posedge clk_i)
    if (reset_i) begin
      active_q <= 1'b0;
      filled_q <= 0;
      valid_o  <= 1'b0;
    end else begin
      active_q <= start_i || (active_q && !(step && ends_walk));
      if (step) filled_q <= completes ? 0 : filled;
      valid_o <= (step && completes) || (valid_o && !ready_i);
    end

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!start_i || !(active_q || valid_o), "a walk starts only after the one before")
  end
`endif
endmodule

`default_nettype wire
