`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_burst.vh"
`include "nngen_commands.vh"

// The AXI read channels, shared in turn by command fetches, constant loads and activation loads.
// Activations go to the banks beat by beat; all else is gathered into 16-byte words.
// An error response is reported with its burst's address and its data dropped. An abort discards what is in flight.
module nngen_read_port #(
    parameter AXI_BYTES = 16
) (
    input  wire                           clk_i,
    input  wire                           reset_i,
    input  wire                           abort_i,
    output wire                           idle_o,
    output reg                            error_o,
    output reg  [                   31:0] error_address_o,
    input  wire [                    2:0] burst_valid_i,
    output wire [                    2:0] burst_ready_o,
    input  wire [3*`NNGEN_BURST_BITS-1:0] bursts_i,
    output wire                           load_valid_o,
    input  wire                           load_ready_i,
    output wire [                   23:0] load_address_o,
    output wire [                   15:0] load_mask_o,
    output wire [                  127:0] load_data_o,
    output wire                           load_last_o,
    output reg                            word_valid_o,
    output reg  [                    3:0] word_target_o,
    output reg  [                   19:0] word_index_o,
    output reg  [                  127:0] word_o,
    output reg                            word_last_o,
    output wire [                   31:0] araddr_o,
    output wire [                    7:0] arlen_o,
    output wire                           arvalid_o,
    input  wire                           arready_i,
    input  wire [        8*AXI_BYTES-1:0] rdata_i,
    input  wire                           rerror_i,
    input  wire                           rlast_i,
    input  wire                           rvalid_i,
    output wire                           rready_o
);
  localparam AXI_BITS = 8 * AXI_BYTES;
  localparam [31:0] LAST_BEAT_OFFSET = 16 - AXI_BYTES;

  wire [`NNGEN_BURST_BITS-1:0] offered, burst;
  wire offered_valid, offered_ready, burst_valid, channel_ready, queue_ready;
  nngen_round_robin #(.STREAMS(3), .WIDTH(`NNGEN_BURST_BITS)) turns (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(burst_valid_i), .ready_o(burst_ready_o), .data_i(bursts_i),
      .valid_o(offered_valid), .ready_i(offered_ready), .data_o(offered));
  nngen_skid_buffer #(.WIDTH(`NNGEN_BURST_BITS)) chosen (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(offered_valid), .ready_o(offered_ready), .data_i(offered),
      .valid_o(burst_valid), .ready_i(channel_ready && queue_ready), .data_o(burst));

  nngen_address_channel channel (
      .clk_i(clk_i), .reset_i(reset_i), .abort_i(abort_i), .valid_i(burst_valid && queue_ready),
      .ready_o(channel_ready), .address_i(burst[`NNGEN_BURST_BUS_ADDRESS]),
      .last_beat_i(burst[`NNGEN_BURST_LAST_BEAT]), .finished_i(rvalid_i && rready_o && rlast_i), .idle_o(idle_o),
      .axi_valid_o(arvalid_o), .axi_ready_i(arready_i), .axi_address_o(araddr_o), .axi_length_o(arlen_o));

  wire [AXI_BITS-1:0] data;
  wire [31:0] bus_address;
  wire [23:0] chip_address;
  wire [15:0] mask;
  wire [3:0] target;
  wire data_valid, failed, place_valid, ends_command, room, unused_ends_burst;
  wire takes = data_valid && place_valid && room;

  nngen_skid_buffer #(.WIDTH(AXI_BITS + 1)) arrivals (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(rvalid_i), .ready_o(rready_o), .data_i({rerror_i, rdata_i}),
      .valid_o(data_valid), .ready_i(takes || abort_i), .data_o({failed, data}));
  nngen_beat_walker #(.AXI_BYTES(AXI_BYTES)) beats (
      .clk_i(clk_i), .reset_i(reset_i), .burst_valid_i(burst_valid && channel_ready), .burst_ready_o(queue_ready),
      .burst_i(burst), .valid_o(place_valid), .ready_i(takes), .bus_address_o(bus_address),
      .chip_address_o(chip_address), .mask_o(mask), .target_o(target), .ends_burst_o(unused_ends_burst),
      .ends_command_o(ends_command));

  wire to_activations = target == `NNGEN_TO_ACTIVATIONS;
  wire delivers = takes && !failed && !error_o && !abort_i;
  wire [AXI_BITS-1:0] load_data;
  nngen_skid_buffer #(.WIDTH(AXI_BITS + 41)) to_banks (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(delivers && to_activations), .ready_o(room),
      .data_i({chip_address, mask, ends_command, data}), .valid_o(load_valid_o), .ready_i(load_ready_i),
      .data_o({load_address_o, load_mask_o, load_last_o, load_data}));
  assign load_data_o = {16 / AXI_BYTES{load_data}};

  wire [AXI_BITS+127:0] gathered = {data, word_o};
  wire unused = &{1'b0, gathered[AXI_BITS-1:0]};
  always @(posedge clk_i) begin
    word_valid_o <= !reset_i && delivers && !to_activations && chip_address[3:0] == LAST_BEAT_OFFSET[3:0];
    if (takes) begin
      word_o <= gathered[AXI_BITS+:128];
      {word_target_o, word_index_o, word_last_o} <= {target, chip_address[23:4], ends_command};
    end
    error_o <= !reset_i && (error_o || (takes && failed && !abort_i));
    if (!error_o) error_address_o <= bus_address;
  end

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(AXI_BYTES == 4 || AXI_BYTES == 8 || AXI_BYTES == 16, "AXI_BYTES is 4, 8 or 16")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!delivers || to_activations || &mask[AXI_BYTES-1:0], "constants and commands come in whole beats")
  end
`endif
endmodule

`default_nettype wire
