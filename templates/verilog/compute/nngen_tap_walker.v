`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_commands.vh"
`include "nngen_pixel.vh"

// Walks the reduction for each bundle of pixels: the depth, the levels of taps, and outermost the bytes of 16-bit weights.
module nngen_tap_walker #(
    parameter ADDRESS_BITS = 17,
    parameter PIXELS       = 2,
    parameter ROW_BITS     = 10
) (
    input  wire                                 clk_i,
    input  wire                                 reset_i,
    input  wire                                 start_i,
    input  wire [                         63:0] repeats_i,
    input  wire [                         95:0] jumps_i,
    input  wire [                         63:0] x_jumps_i,
    input  wire [                         63:0] y_jumps_i,
    input  wire                                 weights_advance_i,
    input  wire                                 bundle_valid_i,
    output wire                                 bundle_ready_o,
    input  wire [`NNGEN_SOURCE_BITS*PIXELS-1:0] sources_i,
    input  wire [                 ROW_BITS-1:0] weight_row_i,
    output reg                                  valid_o,
    input  wire                                 ready_i,
    output reg  [      ADDRESS_BITS*PIXELS-1:0] addresses_o,
    output reg  [                16*PIXELS-1:0] xs_o,
    output reg  [                16*PIXELS-1:0] ys_o,
    output reg  [                 ROW_BITS-1:0] weight_row_o,
    output reg                                  ends_run_o,
    output reg                                  first_o,
    output reg                                  promote_o,
    output reg                                  last_o
);
  localparam DEPTH_LEVEL = 0, BYTE_LEVEL = 1 + `NNGEN_TAP_LEVELS, LEVELS = BYTE_LEVEL + 1;

  wire [LEVELS:0] carry;
  wire [ADDRESS_BITS-1:0] offset;
  wire [15:0] x, y;
  reg [ROW_BITS-1:0] row_q;
  reg first_q, promote_q;

  wire ends_run = carry[DEPTH_LEVEL+1];
  wire ends_byte = carry[BYTE_LEVEL];
  wire ends_bundle = carry[LEVELS];
  wire step = bundle_valid_i && ready_i;
  assign bundle_ready_o = ready_i && ends_bundle;

  nngen_loop_nest #(.LEVELS(LEVELS)) nest (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .repeats_i(repeats_i), .carry_o(carry));
  nngen_loop_value #(.LEVELS(LEVELS), .WIDTH(ADDRESS_BITS), .FIELD_BITS(24)) walk_offset (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i({ADDRESS_BITS{1'b0}}), .jumps_i(jumps_i), .value_o(offset));
  nngen_loop_value #(.LEVELS(LEVELS)) walk_x (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(16'd0), .jumps_i(x_jumps_i), .value_o(x));
  nngen_loop_value #(.LEVELS(LEVELS)) walk_y (
      .clk_i(clk_i), .restart_i(start_i), .step_i(step), .carry_i(carry),
      .start_i(16'd0), .jumps_i(y_jumps_i), .value_o(y));

  always @(posedge clk_i) begin
    if (start_i || (step && ends_bundle)) begin
      {first_q, promote_q} <= 2'b10;
      row_q <= 0;
    end else if (step) begin
      {first_q, promote_q} <= {1'b0, ends_byte};
      if (weights_advance_i) row_q <= row_q + 1'b1;
    end
    if (step) begin
      weight_row_o <= weight_row_i + row_q;
      {ends_run_o, first_o, promote_o, last_o} <= {ends_run, first_q, promote_q, ends_bundle};
    end
  end

  genvar place;
  generate
    for (place = 0; place < PIXELS; place = place + 1) begin : g_place
      wire [`NNGEN_SOURCE_BITS-1:0] source = sources_i[`NNGEN_SOURCE_BITS*place+:`NNGEN_SOURCE_BITS];
      always @(posedge clk_i)
        if (step) begin
          addresses_o[ADDRESS_BITS*place+:ADDRESS_BITS] <= source[`NNGEN_SOURCE_ADDRESS] + offset;
          xs_o[16*place+:16] <= source[`NNGEN_SOURCE_X] + x;
          ys_o[16*place+:16] <= source[`NNGEN_SOURCE_Y] + y;
        end
    end
  endgenerate

  always @(posedge clk_i)
    if (reset_i) valid_o <= 1'b0;
    else if (ready_i) valid_o <= bundle_valid_i;

`ifndef SYNTHESIS
  reg bundle_waits_q;
  always @(posedge clk_i) bundle_waits_q <= !reset_i && bundle_valid_i && !bundle_ready_o;

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!bundle_waits_q || bundle_valid_i, "a bundle stays until its last tap")
  end
`endif
endmodule

`default_nettype wire
