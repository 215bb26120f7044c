`default_nettype none

// Walks a command's output pixels (levels 0 to 3) for each group of channels (level 4), and pairs them up.
// Pairs run on across row ends, but not across groups. A 16-bit pixel is a pair by itself.
module nngen_pixel_walker #(
    parameter ADDRESS_BITS = 17,
    parameter LANES        = 16,
    parameter ROW_BITS     = 10
) (
    input  wire                    clk_i,
    input  wire                    reset_i,
    input  wire                    start_i,
    input  wire [            79:0] repeats_i,
    input  wire [ADDRESS_BITS-1:0] input_address_i,
    input  wire [           119:0] input_jumps_i,
    input  wire [ADDRESS_BITS-1:0] output_address_i,
    input  wire [           119:0] output_jumps_i,
    input  wire [ADDRESS_BITS-1:0] operand_address_i,
    input  wire [           119:0] operand_jumps_i,
    input  wire [            15:0] x_start_i,
    input  wire [            79:0] x_jumps_i,
    input  wire [            15:0] y_start_i,
    input  wire [            79:0] y_jumps_i,
    input  wire [    ROW_BITS-1:0] weight_row_i,
    input  wire [    ROW_BITS-1:0] group_rows_i,
    input  wire [             5:0] channel_entry_i,
    input  wire [             5:0] group_entries_i,
    input  wire [             1:0] pool_levels_i,
    input  wire                    wide_input_i,
    output reg                     valid_o,
    input  wire                    ready_i,
    output reg                     has_b_o,
    output reg  [   ADDRESS_BITS+31:0] source_a_o,  // {input address, x, y}
    output reg  [   ADDRESS_BITS+31:0] source_b_o,
    output reg  [  2*ADDRESS_BITS:0] target_a_o,    // {output address, operand address, ends a pool}
    output reg  [  2*ADDRESS_BITS:0] target_b_o,
    output reg  [    ROW_BITS-1:0] weight_row_o,
    output reg  [             5:0] channel_entry_o,
    output reg                     last_group_o,
    output reg                     final_o
);
  localparam [31:0] HALF_VECTOR = LANES;

  wire [5:0] carry;
  wire [ADDRESS_BITS-1:0] input_address, output_address, operand_address;
  wire [15:0] x, y;
  reg [ADDRESS_BITS+31:0] source_q;
  reg [2*ADDRESS_BITS:0] target_q;
  reg [ROW_BITS-1:0] weight_row_q;
  reg [5:0] channel_entry_q;
  reg [15:0] groups_left_q;
  reg active_q, waiting_q;

  wire ends_group = carry[4];
  wire completes = waiting_q || wide_input_i || ends_group;
  wire step = active_q && (!completes || !valid_o || ready_i);
  wire [ADDRESS_BITS+31:0] source = {input_address, x, y};
  wire [2*ADDRESS_BITS:0] target = {output_address, operand_address, carry[{1'b0, pool_levels_i}]};

  nngen_loop_nest #(.LEVELS(5)) nest (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .repeats_i(repeats_i), .carry_o(carry));
  nngen_loop_value #(.LEVELS(5), .WIDTH(ADDRESS_BITS), .FIELD_BITS(24)) walk_input (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(input_address_i), .jumps_i(input_jumps_i), .value_o(input_address));
  nngen_loop_value #(.LEVELS(5), .WIDTH(ADDRESS_BITS), .FIELD_BITS(24)) walk_output (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(output_address_i), .jumps_i(output_jumps_i), .value_o(output_address));
  nngen_loop_value #(.LEVELS(5), .WIDTH(ADDRESS_BITS), .FIELD_BITS(24)) walk_operand (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(operand_address_i), .jumps_i(operand_jumps_i), .value_o(operand_address));
  nngen_loop_value #(.LEVELS(5)) walk_x (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(x_start_i), .jumps_i(x_jumps_i), .value_o(x));
  nngen_loop_value #(.LEVELS(5)) walk_y (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(y_start_i), .jumps_i(y_jumps_i), .value_o(y));

  always @(posedge clk_i) begin
    if (start_i) begin
      weight_row_q <= weight_row_i;
      channel_entry_q <= channel_entry_i;
      groups_left_q <= repeats_i[64+:16];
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
      source_b_o <= {wide_input_i ? input_address + HALF_VECTOR[ADDRESS_BITS-1:0] : input_address, x, y};
      target_b_o <= target;
      weight_row_o <= weight_row_q;
      channel_entry_o <= channel_entry_q;
      last_group_o <= groups_left_q == 0;
      final_o <= carry[5];
    end
  end

  always @(posedge clk_i)
    if (reset_i) begin
      active_q  <= 1'b0;
      waiting_q <= 1'b0;
      valid_o   <= 1'b0;
    end else begin
      active_q <= start_i || (active_q && !(step && carry[5]));
      if (step) waiting_q <= !completes;
      valid_o <= (step && completes) || (valid_o && !ready_i);
    end
endmodule

`default_nettype wire
