`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_burst.vh"
`include "nngen_commands.vh"

// The accelerator: registers and sequencer, the bus ports, the activation banks and the compute unit.
// A second master takes half of all weights, and the stores. Its signals lie above those of the first.
module nngen_core #(
    parameter [          31:0] MAGIC             = 32'd0,
    parameter [          31:0] FORMAT            = 32'd0,
    parameter [          63:0] HARDWARE_ID       = 64'd0,
    parameter                  AXI_BYTES         = 16,
    parameter                  AXI_PORTS         = 1,
    parameter                  PIXELS            = 2,
    parameter                  LANES             = 16,
    parameter                  OUTPUTS           = 16,
    parameter                  DSP_KIND          = 0,
    parameter                  DOUBLE_CLOCK      = 0,
    parameter                  BANKS             = 4,
    parameter                  BANK_WORDS        = 2048,
    parameter                  BANKS_IN_URAM     = 0,
    parameter                  WEIGHT_ROWS       = 1024,
    parameter                  PARTIAL_SUMS      = 64,
    parameter                  HAS_TABLES        = 1,
    parameter                  HAS_LOG_TABLES    = 1,
    parameter                  HAS_MIX           = 1,
    parameter                  HAS_ARG_SELECT    = 1,
    parameter                  HAS_ROW_OPS       = 1,
    parameter                  HAS_STACKS        = 1,
    parameter                  HAS_OFFSETS       = 1,
    parameter                  WEIGHT_BITS       = 1,
    parameter                  EPILOGUES         = 1,
    parameter                  HAS_HOST_CALLS    = 1,
    parameter                  REGIONS           = 4,
    parameter                  PARAMETERS_REGION = 3,
    parameter [32*REGIONS-1:0] DEFAULT_ADDRESSES = 0,
    parameter [          31:0] DEFAULT_MAP_BYTES = 32'd0
) (
    input  wire                             clk_i,
    input  wire                             fast_clk_i,
    input  wire                             reset_n_i,
    output wire                             irq_o,
    output wire [         32*AXI_PORTS-1:0] maxi_awaddr_o,
    output wire [          8*AXI_PORTS-1:0] maxi_awlen_o,
    output wire [          3*AXI_PORTS-1:0] maxi_awsize_o,
    output wire [          2*AXI_PORTS-1:0] maxi_awburst_o,
    output wire [            AXI_PORTS-1:0] maxi_awlock_o,
    output wire [          4*AXI_PORTS-1:0] maxi_awcache_o,
    output wire [          3*AXI_PORTS-1:0] maxi_awprot_o,
    output wire [          4*AXI_PORTS-1:0] maxi_awqos_o,
    output wire [            AXI_PORTS-1:0] maxi_awvalid_o,
    input  wire [            AXI_PORTS-1:0] maxi_awready_i,
    output wire [8*AXI_BYTES*AXI_PORTS-1:0] maxi_wdata_o,
    output wire [  AXI_BYTES*AXI_PORTS-1:0] maxi_wstrb_o,
    output wire [            AXI_PORTS-1:0] maxi_wlast_o,
    output wire [            AXI_PORTS-1:0] maxi_wvalid_o,
    input  wire [            AXI_PORTS-1:0] maxi_wready_i,
    input  wire [          2*AXI_PORTS-1:0] maxi_bresp_i,
    input  wire [            AXI_PORTS-1:0] maxi_bvalid_i,
    output wire [            AXI_PORTS-1:0] maxi_bready_o,
    output wire [         32*AXI_PORTS-1:0] maxi_araddr_o,
    output wire [          8*AXI_PORTS-1:0] maxi_arlen_o,
    output wire [          3*AXI_PORTS-1:0] maxi_arsize_o,
    output wire [          2*AXI_PORTS-1:0] maxi_arburst_o,
    output wire [            AXI_PORTS-1:0] maxi_arlock_o,
    output wire [          4*AXI_PORTS-1:0] maxi_arcache_o,
    output wire [          3*AXI_PORTS-1:0] maxi_arprot_o,
    output wire [          4*AXI_PORTS-1:0] maxi_arqos_o,
    output wire [            AXI_PORTS-1:0] maxi_arvalid_o,
    input  wire [            AXI_PORTS-1:0] maxi_arready_i,
    input  wire [8*AXI_BYTES*AXI_PORTS-1:0] maxi_rdata_i,
    input  wire [          2*AXI_PORTS-1:0] maxi_rresp_i,
    input  wire [            AXI_PORTS-1:0] maxi_rlast_i,
    input  wire [            AXI_PORTS-1:0] maxi_rvalid_i,
    output wire [            AXI_PORTS-1:0] maxi_rready_o,
    input  wire [                     11:0] saxi_awaddr_i,
    input  wire [                      2:0] saxi_awprot_i,
    input  wire                             saxi_awvalid_i,
    output wire                             saxi_awready_o,
    input  wire [                     31:0] saxi_wdata_i,
    input  wire [                      3:0] saxi_wstrb_i,
    input  wire                             saxi_wvalid_i,
    output wire                             saxi_wready_o,
    output wire [                      1:0] saxi_bresp_o,
    output wire                             saxi_bvalid_o,
    input  wire                             saxi_bready_i,
    input  wire [                     11:0] saxi_araddr_i,
    input  wire [                      2:0] saxi_arprot_i,
    input  wire                             saxi_arvalid_i,
    output wire                             saxi_arready_o,
    output wire [                     31:0] saxi_rdata_o,
    output wire [                      1:0] saxi_rresp_o,
    output wire                             saxi_rvalid_o,
    input  wire                             saxi_rready_i
);
  localparam BANK_BITS = BANKS > 1 ? $clog2(BANKS) : 1;
  localparam WORD_BITS = $clog2(BANK_WORDS);
  localparam ADDRESS_BITS = BANK_BITS + WORD_BITS + 4;
  localparam ROW_BITS = $clog2(WEIGHT_ROWS);
  localparam [31:0] BEAT_SIZE = $clog2(AXI_BYTES);
  localparam TAP_TAG_BITS = ROW_BITS + 4 + 32 * PIXELS;  // A weight row, four flags, and each pixel's x and y.
  localparam CONSTANTS = `NNGEN_CONSTANTS_QUEUE, LOAD = `NNGEN_LOAD_QUEUE;
  localparam COMPUTE = `NNGEN_COMPUTE_QUEUE, STORE = `NNGEN_STORE_QUEUE;
  localparam WRITER = AXI_PORTS - 1;  // The master that stores.
  localparam RESPONSE_IS_ERROR = 1;  // The bit of SLVERR and DECERR.

  // Full-width incrementing bursts, bufferable and modifiable.
  assign {maxi_awsize_o, maxi_arsize_o} = {2 * AXI_PORTS{BEAT_SIZE[2:0]}};
  assign {maxi_awburst_o, maxi_arburst_o} = {2 * AXI_PORTS{2'b01}};
  assign {maxi_awcache_o, maxi_arcache_o} = {2 * AXI_PORTS{4'b0011}};
  assign {maxi_awlock_o, maxi_arlock_o, maxi_awprot_o, maxi_arprot_o, maxi_awqos_o, maxi_arqos_o} = 0;
  assign {saxi_bresp_o, saxi_rresp_o} = 4'd0;

  wire reset = !reset_n_i;
  wire busy, ports_stop;
  reg idle_q, halted_q;
  always @(posedge clk_i) begin
    idle_q   <= reset || !busy;
    halted_q <= reset || ports_stop;
  end
  // The ports stop in the very cycle that the frame or the reset does.
  wire ports_reset = reset || idle_q;

  wire register_write;
  wire [11:0] register_write_address, register_read_address;
  wire [31:0] register_write_data, register_write_mask, register_read_data;
  nngen_lite_slave slave (
      .clk_i(clk_i), .reset_i(reset), .awaddr_i(saxi_awaddr_i), .awvalid_i(saxi_awvalid_i), .awready_o(saxi_awready_o),
      .wdata_i(saxi_wdata_i), .wstrb_i(saxi_wstrb_i), .wvalid_i(saxi_wvalid_i), .wready_o(saxi_wready_o),
      .bvalid_o(saxi_bvalid_o), .bready_i(saxi_bready_i), .araddr_i(saxi_araddr_i), .arvalid_i(saxi_arvalid_i),
      .arready_o(saxi_arready_o), .rdata_o(saxi_rdata_o), .rvalid_o(saxi_rvalid_o), .rready_i(saxi_rready_i),
      .write_o(register_write), .write_address_o(register_write_address), .write_data_o(register_write_data),
      .write_mask_o(register_write_mask), .read_address_o(register_read_address), .read_data_i(register_read_data));

  wire start, soft_reset, begins, ends, clears, resume, call_begins, call_waits;
  wire [31:0] opcode;
  wire [32*REGIONS-1:0] bases;
  wire [31:0] layer_count, cycles, weight_wait, load_wait, store_wait, bank_wait;
  wire [31:0] counter_target, counter_divider, error_address;
  wire [15:0] layer;
  wire [2:0] error;
  nngen_registers #(
      .MAGIC(MAGIC), .FORMAT(FORMAT), .HARDWARE_ID(HARDWARE_ID), .REGIONS(REGIONS),
      .DEFAULT_ADDRESSES(DEFAULT_ADDRESSES), .DEFAULT_MAP_BYTES(DEFAULT_MAP_BYTES)
  ) registers (
      .clk_i(clk_i), .reset_i(reset), .write_i(register_write), .write_address_i(register_write_address),
      .write_data_i(register_write_data), .write_mask_i(register_write_mask), .read_address_i(register_read_address),
      .read_data_o(register_read_data), .start_o(start), .soft_reset_o(soft_reset), .bases_o(bases),
      .counter_target_o(counter_target), .counter_divider_o(counter_divider), .irq_o(irq_o), .busy_i(busy),
      .ends_i(ends), .clears_i(clears), .error_i(error), .error_address_i(error_address), .layer_i(layer),
      .layer_count_i(layer_count), .cycles_i(cycles), .weight_wait_i(weight_wait), .load_wait_i(load_wait),
      .store_wait_i(store_wait), .bank_wait_i(bank_wait), .resume_o(resume), .calls_i(call_begins), .opcode_i(opcode));

  wire [AXI_PORTS-1:0] reads_idle, read_errors;
  wire [32*AXI_PORTS-1:0] read_error_addresses;
  wire finished, invalid, foreign, writes_idle, write_error;
  wire [31:0] write_error_address, invalid_address;
  wire [31:0] read_error_address = read_errors[0] ? read_error_addresses[31:0] : read_error_addresses[32*WRITER+:32];
  nngen_control control (
      .clk_i(clk_i), .reset_i(reset), .start_i(start), .soft_reset_i(soft_reset), .finished_i(finished),
      .bus_idle_i(&reads_idle && writes_idle), .read_error_i(|read_errors), .read_error_address_i(read_error_address),
      .write_error_i(write_error), .write_error_address_i(write_error_address),
      .invalid_i(invalid), .invalid_address_i(invalid_address), .foreign_i(foreign), .busy_o(busy), .stop_o(ports_stop),
      .begins_o(begins), .ends_o(ends), .clears_o(clears), .error_o(error), .error_address_o(error_address));

  wire [3:0] compute_waits_for;
  wire tap_blocked;
  nngen_profile profile (
      .clk_i(clk_i), .clear_i(reset || begins || clears), .busy_i(busy && !call_waits), .layer_i(layer),
      .target_i(counter_target), .divider_i(counter_divider), .waits_for_i(compute_waits_for), .bank_blocked_i(tap_blocked),
      .layer_count_o(layer_count), .cycles_o(cycles), .weight_wait_o(weight_wait), .load_wait_o(load_wait),
      .store_wait_o(store_wait), .bank_wait_o(bank_wait));

  wire [3:0] command_valid, command_ready, command_done, command_rejected;
  assign command_rejected[COMPUTE] = 1'b0;
  wire [128*`NNGEN_TRANSFER_WORDS-1:0] constants_command, load_command, store_command;
  wire [128*`NNGEN_COMPUTE_WORDS-1:0] compute_command;
  wire fetch_burst_valid, load_burst_valid, store_burst_valid, fetch_burst_ready, load_burst_ready, store_burst_ready;
  wire [`NNGEN_BURST_BITS-1:0] fetch_burst, load_burst, store_burst;
  wire [128*AXI_PORTS-1:0] word;
  wire [20*AXI_PORTS-1:0] word_index;
  wire [4*AXI_PORTS-1:0] word_target;
  wire [AXI_PORTS-1:0] word_valid, word_last;
  nngen_sequencer #(
      .IDENTITY({HARDWARE_ID, FORMAT, MAGIC}), .AXI_BYTES(AXI_BYTES), .HAS_HOST_CALLS(HAS_HOST_CALLS)
  ) sequencer (
      .clk_i(clk_i), .reset_i(idle_q), .parameters_i(bases[32*PARAMETERS_REGION+:32]),
      .burst_valid_o(fetch_burst_valid), .burst_ready_i(fetch_burst_ready), .burst_o(fetch_burst),
      .word_valid_i(word_valid[0]), .word_target_i(word_target[3:0]), .word_index_i(word_index[1:0]), .word_i(word[127:0]),
      .valid_o(command_valid), .ready_i(command_ready), .done_i(command_done), .rejected_i(command_rejected),
      .constants_command_o(constants_command), .load_command_o(load_command), .compute_command_o(compute_command),
      .store_command_o(store_command), .layer_o(layer), .compute_waits_for_o(compute_waits_for),
      .foreign_o(foreign), .invalid_o(invalid), .invalid_address_o(invalid_address), .finished_o(finished));

  wire is_call, call_done, store_walked, store_done;
  generate
    if (HAS_HOST_CALLS != 0) begin : g_host_calls
      nngen_host_call call (
          .clk_i(clk_i), .reset_i(idle_q), .abort_i(ports_stop), .valid_i(command_valid[STORE]), .command_i(store_command),
          .resume_i(resume), .is_call_o(is_call), .begins_o(call_begins), .waiting_o(call_waits), .opcode_o(opcode),
          .done_o(call_done));
    end else begin : g_no_host_calls
      wire unused_resume = resume;
      assign {is_call, call_begins, call_waits, opcode, call_done} = 0;
    end
  endgenerate
  assign command_ready[STORE] = store_walked || call_done;
  assign command_done[STORE]  = store_done || call_done;

  wire [1:0] unused_to_weights;
  nngen_transfer_walker #(.AXI_BYTES(AXI_BYTES), .REGIONS(REGIONS)) load_walker (
      .clk_i(clk_i), .reset_i(idle_q), .bases_i(bases), .valid_i(command_valid[LOAD]),
      .ready_o(command_ready[LOAD]), .command_i(load_command), .invalid_o(command_rejected[LOAD]),
      .to_weights_o(unused_to_weights[0]), .burst_valid_o(load_burst_valid), .burst_ready_i(load_burst_ready), .burst_o(load_burst));
  nngen_transfer_walker #(.AXI_BYTES(AXI_BYTES), .REGIONS(REGIONS)) store_walker (
      .clk_i(clk_i), .reset_i(idle_q), .bases_i(bases), .valid_i(command_valid[STORE] && !is_call),
      .ready_o(store_walked), .command_i(store_command), .invalid_o(command_rejected[STORE]),
      .to_weights_o(unused_to_weights[1]), .burst_valid_o(store_burst_valid), .burst_ready_i(store_burst_ready), .burst_o(store_burst));

  wire [AXI_PORTS-1:0] constants_valid, constants_walked;
  wire load_ready;
  genvar port;
  generate
    for (port = 0; port < AXI_PORTS; port = port + 1) begin : g_master
      localparam FIRST = port == 0;
      wire [`NNGEN_BURST_BITS-1:0] burst;
      wire [127:0] load_data;
      wire [23:0] load_address;
      wire [15:0] load_mask;
      wire [2:0] burst_ready;
      wire burst_valid, rejected, to_weights, load_valid, load_last;
      wire unused = &{1'b0, load_data, load_address, load_mask, burst_ready, rejected, to_weights, load_valid, load_last};

      nngen_transfer_walker #(.AXI_BYTES(AXI_BYTES), .REGIONS(REGIONS), .PORT(port)) constants_walker (
          .clk_i(clk_i), .reset_i(idle_q), .bases_i(bases), .valid_i(constants_valid[port]),
          .ready_o(constants_walked[port]), .command_i(constants_command), .invalid_o(rejected), .to_weights_o(to_weights),
          .burst_valid_o(burst_valid), .burst_ready_i(burst_ready[0]), .burst_o(burst));
      nngen_read_port #(.AXI_BYTES(AXI_BYTES)) read_port (
          .clk_i(clk_i), .reset_i(ports_reset), .abort_i(ports_stop), .idle_o(reads_idle[port]),
          .error_o(read_errors[port]), .error_address_o(read_error_addresses[32*port+:32]),
          .burst_valid_i({FIRST && fetch_burst_valid, FIRST && load_burst_valid, burst_valid}), .burst_ready_o(burst_ready),
          .bursts_i(FIRST ? {fetch_burst, load_burst, burst} : {3{burst}}), .load_valid_o(load_valid),
          .load_ready_i(load_ready), .load_address_o(load_address), .load_mask_o(load_mask), .load_data_o(load_data),
          .load_last_o(load_last), .word_valid_o(word_valid[port]), .word_target_o(word_target[4*port+:4]),
          .word_index_o(word_index[20*port+:20]), .word_o(word[128*port+:128]), .word_last_o(word_last[port]),
          .araddr_o(maxi_araddr_o[32*port+:32]), .arlen_o(maxi_arlen_o[8*port+:8]), .arvalid_o(maxi_arvalid_o[port]),
          .arready_i(maxi_arready_i[port]), .rdata_i(maxi_rdata_i[8*AXI_BYTES*port+:8*AXI_BYTES]),
          .rerror_i(maxi_rresp_i[2*port+RESPONSE_IS_ERROR]), .rlast_i(maxi_rlast_i[port]), .rvalid_i(maxi_rvalid_i[port]),
          .rready_o(maxi_rready_o[port]));
    end

    if (AXI_PORTS == 2) begin : g_two_masters
      nngen_fork_join constants (
          .clk_i(clk_i), .reset_i(idle_q), .valid_i(command_valid[CONSTANTS]), .ready_o(command_ready[CONSTANTS]),
          .shared_i(g_master[0].to_weights), .valid_o(constants_valid), .ready_i(constants_walked),
          .finished_i(word_valid & word_last), .done_o(command_done[CONSTANTS]));
      assign {maxi_awaddr_o[31:0], maxi_awlen_o[7:0], maxi_awvalid_o[0], maxi_bready_o[0]} = 0;
      assign {maxi_wdata_o[8*AXI_BYTES-1:0], maxi_wstrb_o[AXI_BYTES-1:0], maxi_wlast_o[0], maxi_wvalid_o[0]} = 0;
    end else begin : g_one_master
      assign constants_valid = command_valid[CONSTANTS];
      assign command_ready[CONSTANTS] = constants_walked;
      assign command_done[CONSTANTS] = word_valid && word_last;
    end
  endgenerate
  assign {fetch_burst_ready, load_burst_ready} = g_master[0].burst_ready[2:1];
  assign command_rejected[CONSTANTS] = g_master[0].rejected;

  wire [127:0] store_data;
  wire [23:0] store_address;
  wire [AXI_BYTES:0] store_tag, granted_store_tag;
  wire store_valid, store_ready, store_grant;
  nngen_write_port #(.AXI_BYTES(AXI_BYTES)) write_port (
      .clk_i(clk_i), .reset_i(ports_reset), .abort_i(ports_stop), .idle_o(writes_idle), .error_o(write_error),
      .error_address_o(write_error_address), .done_o(store_done), .burst_valid_i(store_burst_valid),
      .burst_ready_o(store_burst_ready), .burst_i(store_burst), .store_valid_o(store_valid),
      .store_ready_i(store_ready), .store_address_o(store_address), .store_tag_o(store_tag),
      .store_tag_i(granted_store_tag), .store_grant_i(store_grant), .store_data_i(store_data[8*AXI_BYTES-1:0]),
      .awaddr_o(maxi_awaddr_o[32*WRITER+:32]), .awlen_o(maxi_awlen_o[8*WRITER+:8]), .awvalid_o(maxi_awvalid_o[WRITER]),
      .awready_i(maxi_awready_i[WRITER]), .wdata_o(maxi_wdata_o[8*AXI_BYTES*WRITER+:8*AXI_BYTES]),
      .wstrb_o(maxi_wstrb_o[AXI_BYTES*WRITER+:AXI_BYTES]), .wlast_o(maxi_wlast_o[WRITER]), .wvalid_o(maxi_wvalid_o[WRITER]),
      .wready_i(maxi_wready_i[WRITER]), .berror_i(maxi_bresp_i[2*WRITER+RESPONSE_IS_ERROR]),
      .bvalid_i(maxi_bvalid_i[WRITER]), .bready_o(maxi_bready_o[WRITER]));

  wire [ADDRESS_BITS-1:0] operand_address, result_address;
  wire [ADDRESS_BITS*PIXELS-1:0] tap_addresses;
  wire [TAP_TAG_BITS-1:0] tap_tag, next_tap_tag;
  wire [128*PIXELS-1:0] tap_data;
  wire [128*EPILOGUES-1:0] operand_data, result_data;
  wire [EPILOGUES-1:0] result_valid;
  wire [15:0] result_mask;
  wire tap_valid, tap_ready, tap_hold, tap_grant, operand_valid, operand_pair;
  nngen_activation_memory #(
      .BANKS(BANKS), .BANK_BITS(BANK_BITS), .WORD_BITS(WORD_BITS), .PIXELS(PIXELS), .TAP_TAG_BITS(TAP_TAG_BITS),
      .STORE_TAG_BITS(AXI_BYTES + 1), .BANKS_IN_URAM(BANKS_IN_URAM), .EPILOGUES(EPILOGUES)
  ) memory (
      .clk_i(clk_i), .reset_i(idle_q), .tap_valid_i(tap_valid), .tap_ready_o(tap_ready),
      .tap_addresses_i(tap_addresses), .tap_tag_i(tap_tag), .tap_tag_o(next_tap_tag),
      .tap_hold_i(tap_hold), .tap_grant_o(tap_grant), .tap_blocked_o(tap_blocked), .tap_data_o(tap_data),
      .operand_valid_i(operand_valid), .operand_address_i(operand_address), .operand_pair_i(operand_pair),
      .operand_data_o(operand_data), .result_valid_i(result_valid), .result_address_i(result_address),
      .result_mask_i(result_mask), .result_data_i(result_data), .load_valid_i(g_master[0].load_valid),
      .load_ready_o(load_ready), .load_address_i(g_master[0].load_address[ADDRESS_BITS-1:0]),
      .load_mask_i(g_master[0].load_mask), .load_data_i(g_master[0].load_data),
      .load_last_i(g_master[0].load_last), .load_done_o(command_done[LOAD]), .store_valid_i(store_valid),
      .store_ready_o(store_ready), .store_address_i(store_address[ADDRESS_BITS-1:0]), .store_tag_i(store_tag),
      .store_tag_o(granted_store_tag), .store_grant_o(store_grant), .store_data_o(store_data));

  nngen_compute_unit #(
      .DSP_KIND(DSP_KIND), .DOUBLE_CLOCK(DOUBLE_CLOCK), .ADDRESS_BITS(ADDRESS_BITS), .PIXELS(PIXELS), .LANES(LANES),
      .OUTPUTS(OUTPUTS), .ROW_BITS(ROW_BITS), .TAP_TAG_BITS(TAP_TAG_BITS), .PARTIAL_BITS($clog2(PARTIAL_SUMS)),
      .HAS_TABLES(HAS_TABLES), .HAS_LOG_TABLES(HAS_LOG_TABLES), .HAS_MIX(HAS_MIX), .HAS_ARG_SELECT(HAS_ARG_SELECT),
      .HAS_ROW_OPS(HAS_ROW_OPS), .HAS_STACKS(HAS_STACKS), .HAS_OFFSETS(HAS_OFFSETS), .EPILOGUES(EPILOGUES),
      .AXI_PORTS(AXI_PORTS), .WEIGHT_BITS(WEIGHT_BITS)
  ) compute_unit (
      .clk_i(clk_i), .fast_clk_i(fast_clk_i), .reset_i(halted_q), .valid_i(command_valid[COMPUTE]),
      .command_i(compute_command), .done_o(command_done[COMPUTE]),
      .word_valid_i(word_valid), .word_target_i(word_target), .word_index_i(word_index), .word_i(word),
      .tap_valid_o(tap_valid), .tap_ready_i(tap_ready), .tap_addresses_o(tap_addresses),
      .tap_tag_o(tap_tag), .tap_tag_i(next_tap_tag), .tap_hold_o(tap_hold), .operand_pair_o(operand_pair),
      .tap_grant_i(tap_grant), .tap_data_i(tap_data), .operand_valid_o(operand_valid),
      .operand_address_o(operand_address), .operand_data_i(operand_data), .result_valid_o(result_valid),
      .result_address_o(result_address), .result_mask_o(result_mask), .result_data_o(result_data));
  assign command_ready[COMPUTE] = command_done[COMPUTE];

  wire unused = &{1'b0, saxi_awprot_i, saxi_arprot_i, maxi_bresp_i, maxi_rresp_i, maxi_awready_i, maxi_wready_i,
                  maxi_bvalid_i, store_address, store_data};

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(BANK_WORDS == 1 << WORD_BITS, "BANK_WORDS is a power of two")
    `NNGEN_ASSERT(WEIGHT_ROWS == 1 << ROW_BITS, "WEIGHT_ROWS is a power of two")
    `NNGEN_ASSERT(PARTIAL_SUMS == 1 << $clog2(PARTIAL_SUMS), "PARTIAL_SUMS is a power of two")
    `NNGEN_ASSERT(EPILOGUES == 1 || LANES == 16, "the vectors of a pair are whole words")
    `NNGEN_ASSERT(ADDRESS_BITS <= 24, "a command can address every bank")
    `NNGEN_ASSERT(PARAMETERS_REGION < REGIONS, "the parameters have an address register")
  end
`endif
endmodule

`default_nettype wire
