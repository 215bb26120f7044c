`default_nettype none
`include "nngen_assertions.vh"

// The register map and the interrupt. Addresses are taken at the start of a frame, so the host may write the next
// frame's while this one runs.
module nngen_registers #(
    parameter [            31:0] MAGIC             = 32'd0,
    parameter [            31:0] FORMAT            = 32'd0,
    parameter [            63:0] HARDWARE_ID       = 64'd0,
    parameter                    REGIONS           = 4,
    parameter [32*REGIONS-1:0]   DEFAULT_ADDRESSES = 0,
    parameter [            31:0] DEFAULT_MAP_BYTES = 32'd0
) (
    input  wire                  clk_i,
    input  wire                  reset_i,
    input  wire                  write_i,
    input  wire [          11:0] write_address_i,
    input  wire [          31:0] write_data_i,
    input  wire [          31:0] write_mask_i,
    input  wire [          11:0] read_address_i,
    output wire [          31:0] read_data_o,
    output reg                   start_o,
    output reg                   soft_reset_o,
    output reg                   resume_o,
    output wire [32*REGIONS-1:0] bases_o,
    output reg  [          31:0] counter_target_o,
    output reg  [          31:0] counter_divider_o,
    output reg                   irq_o,
    input  wire                  busy_i,
    input  wire                  ends_i,
    input  wire                  clears_i,
    input  wire                  calls_i,
    input  wire [          31:0] opcode_i,
    input  wire [           2:0] error_i,
    input  wire [          31:0] error_address_i,
    input  wire [          15:0] layer_i,
    input  wire [          31:0] layer_count_i,
    input  wire [          31:0] cycles_i,
    input  wire [          31:0] weight_wait_i,
    input  wire [          31:0] load_wait_i,
    input  wire [          31:0] store_wait_i,
    input  wire [          31:0] bank_wait_i
);
  localparam [11:0] REG_MAGIC = 12'h000;
  localparam [11:0] REG_FORMAT = 12'h004;
  localparam [11:0] REG_ID_LOW = 12'h008;
  localparam [11:0] REG_ID_HIGH = 12'h00C;
  localparam [11:0] REG_START = 12'h010;
  localparam [11:0] REG_BUSY = 12'h014;
  localparam [11:0] REG_RESET = 12'h018;
  localparam [11:0] REG_OPCODE = 12'h01C;
  localparam [11:0] REG_RESUME = 12'h020;
  localparam [11:0] REG_IRQ_STATUS = 12'h024;
  localparam [11:0] REG_IRQ_ENABLE = 12'h028;
  localparam [11:0] REG_IRQ_ACKNOWLEDGE = 12'h02C;
  localparam [11:0] REG_COUNTER = 12'h030;
  localparam [11:0] REG_COUNTER_TARGET = 12'h034;
  localparam [11:0] REG_COUNTER_DIVIDER = 12'h038;
  localparam [11:0] REG_ERROR = 12'h03C;
  localparam [11:0] REG_ERROR_ADDRESS = 12'h040;
  localparam [11:0] REG_CYCLES = 12'h044;
  localparam [11:0] REG_LAYER = 12'h048;
  localparam [11:0] REG_WEIGHT_WAIT = 12'h04C;
  localparam [11:0] REG_LOAD_WAIT = 12'h050;
  localparam [11:0] REG_STORE_WAIT = 12'h054;
  localparam [11:0] REG_BANK_WAIT = 12'h058;
  localparam [11:0] REG_MAP_BYTES = 12'h07C;
  localparam [11:0] REG_GLOBAL_OFFSET = 12'h080;
  localparam [11:0] REG_ADDRESSES = 12'h084;
  localparam IRQ_DONE = 0, IRQ_OPCODE = 1;  // The bits of the three interrupt registers.

  reg [31:0] global_offset_q, fixed_read_q, address_read_q;
  reg [1:0] irq_enable_q, irq_status_q;
  wire [32*REGIONS-1:0] addresses;

  wire [31:0] bits = write_data_i & write_mask_i;

  function [31:0] written(input [31:0] old);
    written = bits | (old & ~write_mask_i);
  endfunction

  always @(posedge clk_i)
    if (reset_i) begin
      {global_offset_q, irq_enable_q, counter_target_o, counter_divider_o} <= 0;
      {start_o, soft_reset_o, resume_o, irq_status_q, irq_o} <= 0;
    end else begin
      start_o <= write_i && write_address_i == REG_START && bits != 0;
      soft_reset_o <= write_i && write_address_i == REG_RESET && bits[0];
      resume_o <= write_i && write_address_i == REG_RESUME && bits != 0;
      if (write_i)
        case (write_address_i)
          REG_IRQ_ENABLE: if (write_mask_i[0]) irq_enable_q <= bits[1:0];
          REG_IRQ_ACKNOWLEDGE: irq_status_q <= irq_status_q & ~bits[1:0];
          REG_COUNTER_TARGET: counter_target_o <= written(counter_target_o);
          REG_COUNTER_DIVIDER: counter_divider_o <= written(counter_divider_o);
          REG_GLOBAL_OFFSET: global_offset_q <= written(global_offset_q);
          default: ;
        endcase
      if (ends_i) irq_status_q[IRQ_DONE] <= 1'b1;
      if (calls_i) irq_status_q[IRQ_OPCODE] <= 1'b1;
      if (clears_i) irq_status_q <= 2'b00;
      irq_o <= (irq_status_q & irq_enable_q) != 0 && !clears_i;
    end

  genvar region;
  generate
    for (region = 0; region < REGIONS; region = region + 1) begin : g_region
      localparam [31:0] OFFSET = {20'd0, REG_ADDRESSES} + 4 * region;
      reg [31:0] address_q, base_q;
      // A cycle late does no harm: no write follows a reset or a start that soon.
      wire resets, busy;
      nngen_replica #(.WIDTH(2)) state (.clk_i(clk_i), .data_i({reset_i, busy_i}), .data_o({resets, busy}));
      always @(posedge clk_i) begin
        if (resets) address_q <= DEFAULT_ADDRESSES[32*region+:32];
        else if (write_i && write_address_i == OFFSET[11:0]) address_q <= written(address_q);
        if (!busy) base_q <= global_offset_q + address_q;
      end
      assign addresses[32*region+:32] = address_q;
      assign bases_o[32*region+:32]   = base_q;
    end
  endgenerate

  wire [9:0] read_region = read_address_i[11:2] - REG_ADDRESSES[11:2];

  always @(posedge clk_i) begin
    address_read_q <= {22'd0, read_region} < REGIONS ? addresses[32*read_region+:32] : 32'd0;
    case (read_address_i)
      REG_MAGIC: fixed_read_q <= MAGIC;
      REG_FORMAT: fixed_read_q <= FORMAT;
      REG_ID_LOW: fixed_read_q <= HARDWARE_ID[31:0];
      REG_ID_HIGH: fixed_read_q <= HARDWARE_ID[63:32];
      REG_BUSY: fixed_read_q <= {31'd0, busy_i || start_o};
      REG_OPCODE: fixed_read_q <= opcode_i;
      REG_IRQ_STATUS: fixed_read_q <= {30'd0, irq_status_q};
      REG_IRQ_ENABLE: fixed_read_q <= {30'd0, irq_enable_q};
      REG_COUNTER: fixed_read_q <= layer_count_i;
      REG_COUNTER_TARGET: fixed_read_q <= counter_target_o;
      REG_COUNTER_DIVIDER: fixed_read_q <= counter_divider_o;
      REG_ERROR: fixed_read_q <= {29'd0, error_i};
      REG_ERROR_ADDRESS: fixed_read_q <= error_address_i;
      REG_CYCLES: fixed_read_q <= cycles_i;
      REG_LAYER: fixed_read_q <= {16'd0, layer_i};
      REG_WEIGHT_WAIT: fixed_read_q <= weight_wait_i;
      REG_LOAD_WAIT: fixed_read_q <= load_wait_i;
      REG_STORE_WAIT: fixed_read_q <= store_wait_i;
      REG_BANK_WAIT: fixed_read_q <= bank_wait_i;
      REG_MAP_BYTES: fixed_read_q <= DEFAULT_MAP_BYTES;
      REG_GLOBAL_OFFSET: fixed_read_q <= global_offset_q;
      default: fixed_read_q <= 32'd0;
    endcase
  end

  assign read_data_o = fixed_read_q | address_read_q;

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(REGIONS >= 1 && {20'd0, REG_ADDRESSES} + 4 * REGIONS <= 4096,
                  "the address registers fit the register space")
  end
`endif
endmodule

`default_nettype wire
