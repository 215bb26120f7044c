`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_burst.vh"
`include "nngen_commands.vh"

// Turns a load or store command into bursts. In DRAM a tile is runs of bytes in two strided loops; on chip it is dense.
module nngen_transfer_walker #(
    parameter AXI_BYTES = 16,
    parameter REGIONS   = 4,
    parameter PORT      = 0    // Each port has its own offset in a command.
) (
    input  wire                                 clk_i,
    input  wire                                 reset_i,
    input  wire [               32*REGIONS-1:0] bases_i,
    input  wire                                 valid_i,
    output wire                                 ready_o,
    input  wire [128*`NNGEN_TRANSFER_WORDS-1:0] command_i,
    output reg                                  invalid_o,
    output wire                                 to_weights_o,
    output wire                                 burst_valid_o,
    input  wire                                 burst_ready_i,
    output wire [        `NNGEN_BURST_BITS-1:0] burst_o
);
  // The command's layout. The compiler reads these lines: they are its only definition.
  wire [31:0] offset = command_i[128+:32];
  wire [63:0] jumps = command_i[160+:64];
  wire [31:0] repeats = command_i[224+:32];
  wire [23:0] chip_address = command_i[256+:24];
  wire [23:0] last_byte = command_i[280+:24];
  wire [7:0] region = command_i[304+:8];
  wire [2:0] target = command_i[312+:3];
  wire [31:0] second_offset = command_i[352+:32];

  wire unused = &{1'b0, command_i};

  localparam LEVELS = 2;

  wire [LEVELS:0] carry;
  wire [31:0] address;
  wire run_ready;
  reg [31:0] base_q;
  reg [23:0] chip_address_q;
  reg walking_q;

  wire known_region = {24'd0, region} < REGIONS;
  wire last_run = carry[LEVELS];
  wire step = walking_q && run_ready;
  assign ready_o = step && last_run;
  assign to_weights_o = target != `NNGEN_TO_CHANNELS && target != `NNGEN_TO_TABLE;

  nngen_loop_nest #(.LEVELS(LEVELS)) nest (
      .clk_i(clk_i), .restart_i(!walking_q), .step_i(step), .repeats_i(repeats), .carry_o(carry));
  nngen_loop_value #(.LEVELS(LEVELS), .WIDTH(32), .FIELD_BITS(32)) walk (
      .clk_i(clk_i), .restart_i(!walking_q), .step_i(step), .carry_i(carry), .start_i(PORT == 0 ? offset : second_offset),
      .jumps_i(jumps), .value_o(address));

  always @(posedge clk_i) begin
    if (!walking_q) begin
      base_q <= bases_i[32*region+:32];
      chip_address_q <= chip_address;
    end else if (step) begin
      chip_address_q <= chip_address_q - ~last_byte;
    end
    walking_q <= !reset_i && valid_i && known_region && !ready_o;
    invalid_o <= !reset_i && valid_i && !known_region;
  end

  nngen_burst_splitter #(.AXI_BYTES(AXI_BYTES)) splitter (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(walking_q), .ready_o(run_ready), .address_i(base_q + address),
      .chip_address_i(chip_address_q), .last_byte_i(last_byte), .last_i(last_run), .target_i({1'b0, target}),
      .valid_o(burst_valid_o), .ready_i(burst_ready_i), .burst_o(burst_o));

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!walking_q || valid_i, "a command stays until it is walked")
  end
`endif
endmodule

`default_nettype wire
