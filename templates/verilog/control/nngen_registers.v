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
    input  wire                  write_i,            // Its data and mask stay for one more cycle.
    input  wire [          11:0] write_address_i,
    input  wire [          31:0] write_data_i,
    input  wire [          31:0] write_mask_i,
    input  wire [          11:0] read_address_i,
    output reg  [          31:0] read_data_o,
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

  reg [31:0] global_offset_q;
  reg writes_target_q, writes_divider_q, writes_offset_q;
  reg [1:0] irq_enable_q, irq_status_q;
  wire [32*REGIONS-1:0] addresses;

  wire [31:0] bits = write_data_i & write_mask_i;

  function [31:0] written(input [31:0] old);
    written = bits | (old & ~write_mask_i);
  endfunction

  always @(posedge clk_i)
    if (reset_i) begin
      {writes_target_q, writes_divider_q, writes_offset_q} <= 0;
      {global_offset_q, irq_enable_q, counter_target_o, counter_divider_o} <= 0;
      {start_o, soft_reset_o, resume_o, irq_status_q, irq_o} <= 0;
    end else begin
      start_o <= write_i && write_address_i == REG_START && bits != 0;
      soft_reset_o <= write_i && write_address_i == REG_RESET && bits[0];
      resume_o <= write_i && write_address_i == REG_RESUME && bits != 0;
      if (write_i && write_address_i == REG_IRQ_ENABLE && write_mask_i[0]) irq_enable_q <= bits[1:0];
      if (write_i && write_address_i == REG_IRQ_ACKNOWLEDGE) irq_status_q <= irq_status_q & ~bits[1:0];
      writes_target_q <= write_i && write_address_i == REG_COUNTER_TARGET;
      writes_divider_q <= write_i && write_address_i == REG_COUNTER_DIVIDER;
      writes_offset_q <= write_i && write_address_i == REG_GLOBAL_OFFSET;
      if (writes_target_q) counter_target_o <= written(counter_target_o);
      if (writes_divider_q) counter_divider_o <= written(counter_divider_o);
      if (writes_offset_q) global_offset_q <= written(global_offset_q);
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
      reg writes_q;
      // A cycle late does no harm: no write follows a reset or a start that soon.
      wire resets, busy;
      nngen_replica #(.WIDTH(2)) state (.clk_i(clk_i), .data_i({reset_i, busy_i}), .data_o({resets, busy}));
      always @(posedge clk_i) begin
        writes_q <= write_i && write_address_i == OFFSET[11:0];
        if (resets) address_q <= DEFAULT_ADDRESSES[32*region+:32];
        else if (writes_q) address_q <= written(address_q);
        if (!busy) base_q <= global_offset_q + address_q;
      end
      assign addresses[32*region+:32] = address_q;
      assign bases_o[32*region+:32]   = base_q;
    end
  endgenerate

  // A read picks a word of every page in its first cycle, and a page in its second.
  localparam PAGE_BYTES = 32, PAGES = ({20'd0, REG_ADDRESSES} + 4 * REGIONS + PAGE_BYTES - 1) / PAGE_BYTES;
  reg [8*PAGE_BYTES*PAGES-1:0] map;
  always @* begin
    map = 0;
    map[8*REG_MAGIC+:32] = MAGIC;
    map[8*REG_FORMAT+:32] = FORMAT;
    map[8*REG_ID_LOW+:32] = HARDWARE_ID[31:0];
    map[8*REG_ID_HIGH+:32] = HARDWARE_ID[63:32];
    map[8*REG_BUSY] = busy_i || start_o;
    map[8*REG_OPCODE+:32] = opcode_i;
    map[8*REG_IRQ_STATUS+:2] = irq_status_q;
    map[8*REG_IRQ_ENABLE+:2] = irq_enable_q;
    map[8*REG_COUNTER+:32] = layer_count_i;
    map[8*REG_COUNTER_TARGET+:32] = counter_target_o;
    map[8*REG_COUNTER_DIVIDER+:32] = counter_divider_o;
    map[8*REG_ERROR+:3] = error_i;
    map[8*REG_ERROR_ADDRESS+:32] = error_address_i;
    map[8*REG_CYCLES+:32] = cycles_i;
    map[8*REG_LAYER+:16] = layer_i;
    map[8*REG_WEIGHT_WAIT+:32] = weight_wait_i;
    map[8*REG_LOAD_WAIT+:32] = load_wait_i;
    map[8*REG_STORE_WAIT+:32] = store_wait_i;
    map[8*REG_BANK_WAIT+:32] = bank_wait_i;
    map[8*REG_MAP_BYTES+:32] = DEFAULT_MAP_BYTES;
    map[8*REG_GLOBAL_OFFSET+:32] = global_offset_q;
    map[8*REG_ADDRESSES+:32*REGIONS] = addresses;
  end

  function [31:0] word_of(input [8*PAGE_BYTES-1:0] words, input [2:0] index);
    word_of = words[32*index+:32];
  endfunction

  reg [32*PAGES-1:0] words_q;
  reg [PAGES-1:0] chosen_q;
  integer page;
  always @(posedge clk_i)
    for (page = 0; page < PAGES; page = page + 1) begin
      words_q[32*page+:32] <= word_of(map[8*PAGE_BYTES*page+:8*PAGE_BYTES], read_address_i[4:2]);
      chosen_q[page] <= read_address_i[11:5] == page[6:0];
    end

  integer other;
  always @* begin
    read_data_o = 0;
    for (other = 0; other < PAGES; other = other + 1)
      read_data_o = read_data_o | (words_q[32*other+:32] & {32{chosen_q[other]}});
  end
  wire unused = &{1'b0, read_address_i[1:0]};

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(REGIONS >= 1 && {20'd0, REG_ADDRESSES} + 4 * REGIONS <= 4096,
                  "the address registers fit the register space")
  end
`endif
endmodule

`default_nettype wire
