`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_latencies.vh"
`include "nngen_limits.vh"

// Turns sums into output codes, LANES a cycle: scale, table, second tensor, clamp, selection. With the row
// operations the table may come after the clamp, and results may be transposed.
// The pipeline never stalls. Its arithmetic is that of Epilogue in the compiler's graph/epilogue.h.
module nngen_epilogue #(
    parameter DSP_KIND       = 0,
    parameter ADDRESS_BITS   = 17,
    parameter LANES          = 16,
    parameter SLICES         = 1,
    parameter PARTIAL_BITS   = 6,
    parameter HAS_TABLES     = 1,
    parameter HAS_LOG_TABLES = 1,
    parameter HAS_MIX        = 1,
    parameter HAS_ARG_SELECT = 1,
    parameter HAS_ROW_OPS    = 1,
    parameter HAS_OFFSETS    = 1,
    parameter TABLES_IN_LUTS = 0,   // Of so many lanes.
    parameter INPUT_SUM_BITS = `NNGEN_INPUT_SUM_BITS * LANES
) (
    input  wire                      clk_i,
    input  wire                      reset_i,
    input  wire                      write_channels_i,
    input  wire                      write_table_i,
    input  wire [               8:0] write_word_i,
    input  wire [             127:0] write_data_i,
    input  wire                      start_i,
    input  wire                      read_partial_i,
    input  wire                      write_partial_i,
    input  wire                      use_offsets_i,
    input  wire                      use_table_i,
    input  wire                      log_table_i,
    input  wire                      mirrored_table_i,
    input  wire                      table_slot_i,
    input  wire                      mix_add_i,
    input  wire                      mix_multiply_i,
    input  wire                      wide_operand_i,
    input  wire                      splat_operand_i,
    input  wire [              15:0] operand_zero_i,
    input  wire [              24:0] operand_multiplier_i,
    input  wire [               4:0] output_shift_i,
    input  wire [              15:0] output_zero_i,
    input  wire [              15:0] low_i,
    input  wire [              15:0] high_i,
    input  wire                      select_smallest_i,
    input  wire                      select_latest_i,
    input  wire                      select_index_i,
    input  wire                      wide_output_i,
    input  wire                      table_last_i,
    input  wire                      transpose_i,
    input  wire [               4:0] side_i,
    input  wire                      hurries_i,             // The drain makes no pauses.
    input  wire                      arriving_i,            // Sums come in two cycles.
    input  wire [      38*LANES-1:0] sums_i,
    input  wire [INPUT_SUM_BITS-1:0] input_sums_i,
    input  wire                      valid_i,               // From here on, one cycle before the sums.
    input  wire                      low_bytes_i,
    input  wire [               5:0] channel_entry_i,
    input  wire [  ADDRESS_BITS-1:0] output_address_i,
    input  wire [  ADDRESS_BITS-1:0] operand_address_i,
    input  wire [               4:0] lanes_i,
    input  wire [               2:0] slice_i,
    input  wire                      ends_pool_i,
    input  wire                      final_i,
    output wire                      operand_valid_o,
    output wire [  ADDRESS_BITS-1:0] operand_address_o,
    input  wire [       8*LANES-1:0] operand_data_i,
    output wire                      result_valid_o,
    output wire [  ADDRESS_BITS-1:0] result_address_o,
    output wire [              15:0] result_mask_o,
    output wire [             127:0] result_data_o,
    output wire                      done_o
);
  // Cycles from valid_i to each stage's input.
  localparam TABLE_CYCLES = HAS_TABLES != 0 ? `NNGEN_TABLE_CYCLES : 0;
  localparam OFFSET_CYCLES = HAS_OFFSETS != 0 ? `NNGEN_OFFSET_CYCLES : 0;
  localparam AT_MIXER = 1 + OFFSET_CYCLES + `NNGEN_SCALER_CYCLES + TABLE_CYCLES;
  localparam AT_EARLY_OPERAND_READER = AT_MIXER - TABLE_CYCLES - `NNGEN_OPERAND_CYCLES;
  localparam MAY_SWAP = HAS_ROW_OPS != 0 && HAS_TABLES != 0 && HAS_MIX != 0;
  localparam AT_SELECTOR = AT_MIXER + `NNGEN_MIXER_CYCLES;
  localparam AT_WRITER = AT_SELECTOR + `NNGEN_SELECTOR_CYCLES;
  localparam [31:0] AWAKE_CYCLES = OFFSET_CYCLES + `NNGEN_SCALER_CYCLES + `NNGEN_TABLE_CYCLES + `NNGEN_MIXER_CYCLES + 2;
  localparam ENTRY_WORD_BITS = $clog2(LANES / 2);

  // The lanes stand still between bursts of results, which saves power and simulation time.
  reg [4:0] awake_q;
  reg enable_q;
  always @(posedge clk_i) begin
    if (reset_i) awake_q <= 0;
    else if (arriving_i) awake_q <= AWAKE_CYCLES[4:0];
    else if (awake_q != 0) awake_q <= awake_q - 1'b1;
    enable_q <= arriving_i || awake_q != 0;
  end

  wire [5:0] scaler_entry;
  wire scaler_valid, scaler_low_bytes;
  nngen_delay #(.CYCLES(OFFSET_CYCLES)) scaling_due (
      .clk_i(clk_i), .clear_i(reset_i), .data_i(valid_i), .data_o(scaler_valid));
  nngen_delay #(.WIDTH(7), .CYCLES(OFFSET_CYCLES)) to_scalers (
      .clk_i(clk_i), .clear_i(1'b0), .data_i({low_bytes_i, channel_entry_i}), .data_o({scaler_low_bytes, scaler_entry}));

  reg [PARTIAL_BITS-1:0] partial_entry_q;
  wire [PARTIAL_BITS-1:0] kept_entry;
  wire keep_partial;
  always @(posedge clk_i)
    if (start_i) partial_entry_q <= 0;
    else if (scaler_valid) partial_entry_q <= partial_entry_q + 1'b1;
  nngen_delay #(.CYCLES(3)) partial_due (
      .clk_i(clk_i), .clear_i(1'b0), .data_i(scaler_valid && write_partial_i), .data_o(keep_partial));
  nngen_delay #(.WIDTH(PARTIAL_BITS), .CYCLES(2)) to_partials (
      .clk_i(clk_i), .clear_i(1'b0), .data_i(partial_entry_q), .data_o(kept_entry));

  wire produces = valid_i && !write_partial_i;
  wire [16*LANES-1:0] operands, codes, selected;
  wire [2*PARTIAL_BITS+8:0] scaler_controls =
      {enable_q, read_partial_i, scaler_low_bytes, scaler_entry, partial_entry_q, kept_entry};
  wire [10:0] mixer_controls =
      {enable_q, use_table_i, log_table_i, mirrored_table_i, mix_add_i, mix_multiply_i, output_shift_i};

  genvar lane;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      localparam [31:0] WORD = lane / 2;
      nngen_epilogue_lane #(
          .DSP_KIND(DSP_KIND), .PARTIAL_BITS(PARTIAL_BITS), .HAS_TABLES(HAS_TABLES), .HAS_LOG_TABLES(HAS_LOG_TABLES),
          .TABLE_IN_LUTS(lane < TABLES_IN_LUTS ? 1 : 0), .HAS_MIX(HAS_MIX), .MAY_SWAP(MAY_SWAP ? 1 : 0),
          .HAS_OFFSETS(HAS_OFFSETS)
      ) arithmetic (
          .clk_i(clk_i), .scaler_controls_i(scaler_controls), .mixer_controls_i(mixer_controls),
          .write_channel_i(write_channels_i && write_word_i[ENTRY_WORD_BITS-1:0] == WORD[ENTRY_WORD_BITS-1:0]),
          .write_entry_i(write_word_i[ENTRY_WORD_BITS+:6]), .written_channel_i(write_data_i[64*(lane%2)+:64]),
          .write_table_i(write_table_i), .write_segment_i(write_word_i), .written_segment_i(write_data_i[32:0]),
          .use_offsets_i(use_offsets_i), .offset_entry_i(channel_entry_i), .keep_partial_i(keep_partial),
          .table_slot_i(table_slot_i), .table_last_i(table_last_i), .operand_zero_i(operand_zero_i),
          .operand_multiplier_i(operand_multiplier_i), .output_zero_i(output_zero_i),
          .low_i(low_i), .high_i(high_i), .sum_i(sums_i[38*lane+:38]),
          .input_sum_i(input_sums_i[`NNGEN_INPUT_SUM_BITS*lane+:`NNGEN_INPUT_SUM_BITS]),
          .operand_i(operands[16*lane+:16]), .code_o(codes[16*lane+:16]));
    end
  endgenerate

  wire early_read, late_read;
  wire [ADDRESS_BITS-1:0] early_address, late_address;
  nngen_delay #(.CYCLES(AT_EARLY_OPERAND_READER)) early_operand_due (
      .clk_i(clk_i), .clear_i(reset_i), .data_i(HAS_MIX != 0 && produces && (mix_add_i || mix_multiply_i)),
      .data_o(early_read));
  nngen_delay #(.CYCLES(TABLE_CYCLES)) operand_due (
      .clk_i(clk_i), .clear_i(reset_i), .data_i(early_read), .data_o(late_read));
  nngen_delay #(.WIDTH(ADDRESS_BITS), .CYCLES(AT_EARLY_OPERAND_READER)) to_early_operand_reader (
      .clk_i(clk_i), .clear_i(1'b0), .data_i(operand_address_i), .data_o(early_address));
  nngen_delay #(.WIDTH(ADDRESS_BITS), .CYCLES(TABLE_CYCLES)) to_operand_reader (
      .clk_i(clk_i), .clear_i(1'b0), .data_i(early_address), .data_o(late_address));

  wire mixes_first = MAY_SWAP && table_last_i;
  wire reads_operand = mixes_first ? early_read : late_read;
  wire [ADDRESS_BITS-1:0] operand_address = mixes_first ? early_address : late_address;
  nngen_operand_reader #(.ADDRESS_BITS(ADDRESS_BITS), .LANES(LANES)) operand_reader (
      .clk_i(clk_i), .enable_i(enable_q), .wide_i(wide_operand_i), .splat_i(splat_operand_i), .single_i(hurries_i),
      .valid_i(reads_operand), .address_i(operand_address), .read_valid_o(operand_valid_o),
      .read_address_o(operand_address_o), .read_data_i(operand_data_i), .operands_o(operands));

  wire selects, ends_pool;
  wire [2:0] slice;
  nngen_delay #(.CYCLES(AT_SELECTOR)) selection_due (
      .clk_i(clk_i), .clear_i(reset_i), .data_i(produces), .data_o(selects));
  nngen_delay #(.WIDTH(4), .CYCLES(AT_SELECTOR)) to_selector (
      .clk_i(clk_i), .clear_i(1'b0), .data_i({ends_pool_i, slice_i}), .data_o({ends_pool, slice}));
  nngen_selector #(.LANES(LANES), .SLICES(SLICES), .HAS_ARG_SELECT(HAS_ARG_SELECT)) selector (
      .clk_i(clk_i), .start_i(start_i), .smallest_i(select_smallest_i), .latest_i(select_latest_i),
      .index_i(select_index_i), .valid_i(selects), .ends_pool_i(ends_pool), .slice_i(slice),
      .codes_i(codes), .codes_o(selected));

  wire writes;
  wire [ADDRESS_BITS-1:0] output_address;
  wire [4:0] lanes;
  nngen_delay #(.CYCLES(AT_WRITER - AT_SELECTOR)) write_due (
      .clk_i(clk_i), .clear_i(reset_i), .data_i(selects && ends_pool), .data_o(writes));
  nngen_delay #(.WIDTH(ADDRESS_BITS + 5), .CYCLES(AT_WRITER)) to_writer (
      .clk_i(clk_i), .clear_i(1'b0), .data_i({output_address_i, lanes_i}), .data_o({output_address, lanes}));

  // The last result reaches its bank four cycles later. No unit that hears of this can read it so soon.
  wire ends;
  nngen_delay #(.CYCLES(AT_WRITER)) to_done (.clk_i(clk_i), .clear_i(reset_i), .data_i(final_i), .data_o(ends));

  wire stores;
  wire [ADDRESS_BITS-1:0] stored_address;
  wire [4:0] stored_lanes;
  wire [16*LANES-1:0] stored;
  generate
    if (HAS_ROW_OPS != 0) begin : g_transposer
      wire turns, column_valid, columns_done;
      wire [ADDRESS_BITS-1:0] column_address;
      wire [16*LANES-1:0] column;
      nngen_replica choice (.clk_i(clk_i), .data_i(transpose_i), .data_o(turns));
      nngen_transposer #(.ADDRESS_BITS(ADDRESS_BITS), .LANES(LANES)) transposer (
          .clk_i(clk_i), .reset_i(reset_i), .side_i(side_i), .wide_i(wide_output_i), .valid_i(writes && turns),
          .address_i(output_address), .codes_i(selected), .final_i(ends && turns), .valid_o(column_valid),
          .address_o(column_address), .codes_o(column), .done_o(columns_done));
      assign {stored_address, stored_lanes, stored} =
          turns ? {column_address, side_i, column} : {output_address, lanes, selected};
      assign stores = column_valid || (writes && !turns);
      assign done_o = columns_done || (ends && !turns);
    end else begin : g_no_transposer
      wire unused = &{1'b0, transpose_i, side_i};
      assign {stores, stored_address, stored_lanes, stored, done_o} = {writes, output_address, lanes, selected, ends};
    end
  endgenerate

  nngen_result_writer #(.ADDRESS_BITS(ADDRESS_BITS), .LANES(LANES)) writer (
      .clk_i(clk_i), .reset_i(reset_i), .wide_i(wide_output_i), .valid_i(stores), .address_i(stored_address),
      .lanes_i(stored_lanes), .codes_i(stored), .valid_o(result_valid_o), .address_o(result_address_o),
      .mask_o(result_mask_o), .data_o(result_data_o));

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(AT_EARLY_OPERAND_READER >= 0, "an operand can be read in time")
    `NNGEN_ASSERT(AWAKE_CYCLES < 32, "awake_q can count the whole pipeline")
  end

  reg partials_full_q, read_wide_q;
  always @(posedge clk_i) begin
    partials_full_q <= !start_i && (partials_full_q || (scaler_valid && &partial_entry_q));
    read_wide_q <= reads_operand && wide_operand_i && !(hurries_i && splat_operand_i);
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!start_i || !use_table_i || HAS_TABLES != 0, "only hardware with tables is asked for one")
    `NNGEN_ASSERT(!start_i || !use_offsets_i || HAS_OFFSETS != 0, "only hardware with offsets is asked for them")
    `NNGEN_ASSERT(!start_i || !log_table_i || HAS_LOG_TABLES != 0,
                  "only hardware with logarithmic tables is asked for one")
    `NNGEN_ASSERT(!start_i || !(mix_add_i || mix_multiply_i) || HAS_MIX != 0,
                  "only hardware with a mixer is given a second tensor")
    `NNGEN_ASSERT(!start_i || !select_index_i || HAS_ARG_SELECT != 0, "only hardware with ArgMax is asked for an index")
    `NNGEN_ASSERT(!scaler_valid || !(read_partial_i || write_partial_i) || !partials_full_q,
                  "the partial sums of a command fit their memory")
    `NNGEN_ASSERT(!(reads_operand && read_wide_q), "16-bit operands come at most every other cycle")
    `NNGEN_ASSERT(!selects || enable_q, "the lanes stay awake while a result is in them")
  end
`endif
endmodule

`default_nettype wire
