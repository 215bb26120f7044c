`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_commands.vh"
`include "nngen_dsp_kinds.vh"
`include "nngen_latencies.vh"
`include "nngen_limits.vh"
`include "nngen_pixel.vh"

// Runs one compute command at a time: walks pixels and taps, feeds the array, and drains it into the epilogue.
// The command stays in place until done_o.
module nngen_compute_unit #(
    parameter DSP_KIND       = 0,
    parameter DOUBLE_CLOCK   = 0,
    parameter ADDRESS_BITS   = 17,
    parameter PIXELS         = 2,
    parameter LANES          = 16,
    parameter OUTPUTS        = 16,
    parameter ROW_BITS       = 10,
    parameter TAP_TAG_BITS   = 1,
    parameter PARTIAL_BITS   = 6,
    parameter HAS_TABLES     = 1,
    parameter HAS_LOG_TABLES = 1,
    parameter HAS_MIX        = 1,
    parameter HAS_ARG_SELECT = 1,
    parameter HAS_ROW_OPS    = 1,
    parameter HAS_STACKS     = 1,
    parameter HAS_OFFSETS    = 1,
    parameter WEIGHT_BITS    = 8,
    parameter EPILOGUES      = 1,
    parameter AXI_PORTS      = 1
) (
    input  wire                                clk_i,
    input  wire                                fast_clk_i,
    input  wire                                reset_i,
    input  wire                                valid_i,
    input  wire [128*`NNGEN_COMPUTE_WORDS-1:0] command_i,
    output wire                                done_o,
    input  wire [               AXI_PORTS-1:0] word_valid_i,
    input  wire [             4*AXI_PORTS-1:0] word_target_i,
    input  wire [            20*AXI_PORTS-1:0] word_index_i,
    input  wire [           128*AXI_PORTS-1:0] word_i,
    output wire                                tap_valid_o,
    input  wire                                tap_ready_i,
    output wire [     ADDRESS_BITS*PIXELS-1:0] tap_addresses_o,
    output wire [            TAP_TAG_BITS-1:0] tap_tag_o,
    input  wire [            TAP_TAG_BITS-1:0] tap_tag_i,
    output wire                                tap_hold_o,
    input  wire                                tap_grant_i,
    input  wire [              128*PIXELS-1:0] tap_data_i,
    output wire                                operand_valid_o,
    output wire [            ADDRESS_BITS-1:0] operand_address_o,
    output wire                                operand_pair_o,
    input  wire [           128*EPILOGUES-1:0] operand_data_i,
    output wire [               EPILOGUES-1:0] result_valid_o,
    output wire [            ADDRESS_BITS-1:0] result_address_o,
    output wire [                        15:0] result_mask_o,
    output wire [           128*EPILOGUES-1:0] result_data_o
);
  // The command's layout. The compiler reads these lines: they are its only definition.
  wire [79:0] pixel_repeats = command_i[128+:80];
  wire [119:0] input_jumps = command_i[208+:120];
  wire [119:0] output_jumps = command_i[328+:120];
  wire [119:0] operand_jumps = command_i[448+:120];
  wire [79:0] x_jumps = command_i[568+:80];
  wire [79:0] y_jumps = command_i[648+:80];
  wire [63:0] tap_repeats = command_i[728+:64];
  wire [95:0] tap_jumps = command_i[792+:96];
  wire [63:0] tap_x_jumps = command_i[888+:64];
  wire [63:0] tap_y_jumps = command_i[952+:64];
  wire [23:0] input_address = command_i[1016+:24];
  wire [23:0] output_address = command_i[1040+:24];
  wire [23:0] operand_address = command_i[1064+:24];
  wire [15:0] x_start = command_i[1088+:16];
  wire [15:0] y_start = command_i[1104+:16];
  wire [15:0] x_limit = command_i[1120+:16];
  wire [15:0] y_limit = command_i[1136+:16];
  wire [15:0] weight_row = command_i[1152+:16];
  wire [15:0] group_rows = command_i[1168+:16];
  wire [5:0] channel_entry = command_i[1184+:6];
  wire [5:0] group_entries = command_i[1190+:6];
  wire [7:0] group_lanes = command_i[1196+:8];
  wire [7:0] last_group_lanes = command_i[1204+:8];
  wire [4:0] last_run_lanes = command_i[1212+:5];
  wire [6:0] interval = command_i[1217+:7];
  wire [15:0] pad_bytes = command_i[1224+:16];
  wire [15:0] operand_zero = command_i[1240+:16];
  wire [15:0] output_zero = command_i[1256+:16];
  wire [15:0] low = command_i[1272+:16];
  wire [15:0] high = command_i[1288+:16];
  wire [24:0] operand_multiplier = command_i[1304+:25];
  wire [4:0] output_shift = command_i[1329+:5];
  wire [1:0] pool_levels = command_i[1334+:2];
  wire lane_mode = command_i[1336+:1];
  wire fold = command_i[1337+:1];
  wire weights_advance = command_i[1338+:1];
  wire wide_input = command_i[1339+:1];
  wire wide_output = command_i[1340+:1];
  wire wide_operand = command_i[1341+:1];
  wire splat_operand = command_i[1342+:1];
  wire read_partial = command_i[1343+:1];
  wire write_partial = command_i[1344+:1];
  wire use_table = command_i[1345+:1];
  wire log_table = command_i[1346+:1];
  wire table_slot = command_i[1347+:1];
  wire mix_add = command_i[1348+:1];
  wire mix_multiply = command_i[1349+:1];
  wire select_smallest = command_i[1350+:1];
  wire select_latest = command_i[1351+:1];
  wire select_index = command_i[1352+:1];
  wire mirrored_table = command_i[1353+:1];
  wire table_last = command_i[1354+:1];
  wire transpose = command_i[1355+:1];
  wire skip_pauses = command_i[1356+:1];
  wire pair_slices = command_i[1357+:1];
  wire use_offsets = command_i[1358+:1];
  wire [2:0] stack_repeats = command_i[1359+:3];
  wire [23:0] stack_stride = command_i[1362+:24];

  wire unused = &{1'b0, command_i, input_address, output_address, operand_address, weight_row, group_rows,
                  stack_stride, tap_data_i, operand_data_i};

  wire [2:0] stacked = HAS_STACKS != 0 ? stack_repeats : 3'd0;
  wire pairs = EPILOGUES == 2 && pair_slices;
  wire hurries = HAS_ROW_OPS != 0 && skip_pauses;
  wire pauses = `NNGEN_DRAIN_PAUSES(wide_input, wide_output, wide_operand, hurries);

  reg running_q, start_q;
  always @(posedge clk_i) begin
    running_q <= !reset_i && valid_i && !done_o;
    start_q   <= !reset_i && valid_i && !running_q;
  end

  wire bundle_valid, bundle_ready, bundle_last_group, bundle_final;
  wire [PIXELS-1:0] filled;
  wire [`NNGEN_SOURCE_BITS*PIXELS-1:0] sources;
  wire [`NNGEN_TARGET_BITS*PIXELS-1:0] targets;
  wire [ROW_BITS-1:0] bundle_row;
  wire [5:0] bundle_entry;
  nngen_pixel_walker #(.ADDRESS_BITS(ADDRESS_BITS), .PIXELS(PIXELS), .LANES(LANES), .ROW_BITS(ROW_BITS)) pixel_walker (
      .clk_i(clk_i), .reset_i(reset_i), .start_i(start_q), .repeats_i(pixel_repeats),
      .input_address_i(input_address[ADDRESS_BITS-1:0]), .input_jumps_i(input_jumps),
      .output_address_i(output_address[ADDRESS_BITS-1:0]), .output_jumps_i(output_jumps),
      .operand_address_i(operand_address[ADDRESS_BITS-1:0]), .operand_jumps_i(operand_jumps),
      .x_start_i(x_start), .x_jumps_i(x_jumps), .y_start_i(y_start), .y_jumps_i(y_jumps),
      .weight_row_i(weight_row[ROW_BITS-1:0]), .group_rows_i(group_rows[ROW_BITS-1:0]),
      .channel_entry_i(channel_entry), .group_entries_i(group_entries), .pool_levels_i(pool_levels),
      .wide_input_i(wide_input), .valid_o(bundle_valid), .ready_i(bundle_ready), .filled_o(filled),
      .sources_o(sources), .targets_o(targets), .weight_row_o(bundle_row), .channel_entry_o(bundle_entry),
      .last_group_o(bundle_last_group), .final_o(bundle_final));

  // A tap's tag waits in the banks' arbiter with its addresses: `next` goes in, and `tap` is first in line.
  wire [ROW_BITS-1:0] next_row, tap_row;
  wire [16*PIXELS-1:0] next_xs, next_ys, tap_xs, tap_ys;
  wire next_ends_run, next_first, next_promote, next_last;
  wire tap_ends_run, tap_first, tap_promote, tap_last;
  assign tap_tag_o = {next_row, next_ends_run, next_first, next_promote, next_last, next_xs, next_ys};
  assign {tap_row, tap_ends_run, tap_first, tap_promote, tap_last, tap_xs, tap_ys} = tap_tag_i;

  nngen_tap_walker #(.ADDRESS_BITS(ADDRESS_BITS), .PIXELS(PIXELS), .ROW_BITS(ROW_BITS)) tap_walker (
      .clk_i(clk_i), .reset_i(reset_i), .start_i(start_q), .repeats_i(tap_repeats), .jumps_i(tap_jumps),
      .x_jumps_i(tap_x_jumps), .y_jumps_i(tap_y_jumps), .weights_advance_i(weights_advance),
      .bundle_valid_i(bundle_valid), .bundle_ready_o(bundle_ready), .sources_i(sources), .weight_row_i(bundle_row),
      .valid_o(tap_valid_o), .ready_i(tap_ready_i), .addresses_o(tap_addresses_o), .weight_row_o(next_row),
      .xs_o(next_xs), .ys_o(next_ys), .ends_run_o(next_ends_run), .first_o(next_first), .promote_o(next_promote),
      .last_o(next_last));

  // Bundles finish at least `interval` cycles apart, the time that the drain needs.
  reg [6:0] cooling_q;
  reg too_soon_q;
  always @(posedge clk_i)
    if (reset_i) begin
      too_soon_q <= 1'b0;
    end else if (tap_grant_i && tap_last) begin
      cooling_q  <= interval;
      too_soon_q <= 1'b1;
    end else if (too_soon_q) begin
      cooling_q  <= cooling_q - 1'b1;
      too_soon_q <= cooling_q > 2;
    end
  assign tap_hold_o = too_soon_q && tap_last;

  wire [8*LANES*PIXELS-1:0] pixels;
  genvar a;
  generate
    for (a = 0; a < PIXELS; a = a + 2) begin : g_feeder
      localparam B = a + 1;
      nngen_feeder #(.LANES(LANES)) feeder (
          .clk_i(clk_i), .x_limit_i(x_limit), .y_limit_i(y_limit), .fold_i(fold), .wide_input_i(wide_input),
          .pad_bytes_i(pad_bytes), .last_run_lanes_i(last_run_lanes), .x_a_i(tap_xs[16*a+:16]),
          .y_a_i(tap_ys[16*a+:16]), .x_b_i(tap_xs[16*B+:16]), .y_b_i(tap_ys[16*B+:16]), .ends_run_i(tap_ends_run),
          .read_a_i(tap_data_i[128*a+:8*LANES]), .read_b_i(tap_data_i[128*B+:8*LANES]),
          .pixel_a_o(pixels[8*LANES*a+:8*LANES]), .pixel_b_o(pixels[8*LANES*B+:8*LANES]));
    end
  endgenerate

  wire [ROW_BITS-1:0] array_row;
  wire array_valid, array_first, array_promote, array_last;
  nngen_delay #(.WIDTH(ROW_BITS + 4), .CYCLES(`NNGEN_FEEDER_CYCLES - `NNGEN_WEIGHT_READ_CYCLES)) to_array (
      .clk_i(clk_i), .clear_i(reset_i), .data_i({tap_row, tap_grant_i, tap_first, tap_promote, tap_last}),
      .data_o({array_row, array_valid, array_first, array_promote, array_last}));

  wire finished, pick;
  wire [1:0] pick_pixel;
  wire [2:0] pick_slice;
  wire [38*LANES*EPILOGUES-1:0] sums;
  wire [`NNGEN_INPUT_SUM_BITS*LANES-1:0] input_sums;
  nngen_mac_array #(
      .DSP_KIND(DSP_KIND), .DOUBLE_CLOCK(DOUBLE_CLOCK), .PIXELS(PIXELS), .LANES(LANES), .OUTPUTS(OUTPUTS),
      .ROW_BITS(ROW_BITS), .AXI_PORTS(AXI_PORTS), .EPILOGUES(EPILOGUES), .WEIGHT_BITS(WEIGHT_BITS),
      .HAS_STACKS(HAS_STACKS), .HAS_OFFSETS(HAS_OFFSETS)
  ) array (
      .clk_i(clk_i), .fast_clk_i(fast_clk_i), .reset_i(reset_i), .word_valid_i(word_valid_i),
      .word_target_i(word_target_i), .word_index_i(word_index_i), .word_i(word_i),
      .lane_mode_i(lane_mode), .valid_i(array_valid), .first_i(array_first), .promote_i(array_promote),
      .last_i(array_last), .row_i(array_row), .pixels_i(pixels), .input_sums_o(input_sums),
      .finished_o(finished), .pick_i(pick), .pick_pixel_i(pick_pixel), .pick_slice_i(pick_slice), .sums_o(sums));

  wire sums_valid, pair_valid, sums_low_bytes, sums_end_pool, sums_final;
  wire [ADDRESS_BITS-1:0] sums_output_address, sums_operand_address;
  wire [5:0] sums_entry;
  wire [4:0] sums_lanes;
  wire [2:0] sums_slice;
  nngen_drain #(.ADDRESS_BITS(ADDRESS_BITS), .PIXELS(PIXELS), .LANES(LANES)) drain (
      .clk_i(clk_i), .reset_i(reset_i), .group_lanes_i(group_lanes), .last_group_lanes_i(last_group_lanes),
      .wide_input_i(wide_input), .wide_output_i(wide_output), .wide_operand_i(wide_operand),
      .splat_operand_i(splat_operand), .pauses_i(pauses), .pairs_i(pairs), .stack_repeats_i(stacked),
      .stack_stride_i(stack_stride[ADDRESS_BITS-1:0]), .bundle_issued_i(bundle_valid && bundle_ready), .filled_i(filled),
      .targets_i(targets), .channel_entry_i(bundle_entry), .last_group_i(bundle_last_group), .final_i(bundle_final),
      .finished_i(finished), .pick_o(pick), .pick_pixel_o(pick_pixel), .pick_slice_o(pick_slice),
      .valid_o(sums_valid), .pair_valid_o(pair_valid), .low_bytes_o(sums_low_bytes), .channel_entry_o(sums_entry),
      .output_address_o(sums_output_address), .operand_address_o(sums_operand_address), .lanes_o(sums_lanes),
      .slice_o(sums_slice), .ends_pool_o(sums_end_pool), .final_o(sums_final));

  // The second epilogue takes the odd slice of a pair. It has only the units that dense layers mostly use, and its
  // operands and results are the word after the first's.
  genvar side;
  generate
    for (side = 0; side < EPILOGUES; side = side + 1) begin : g_side
      localparam FIRST = side == 0;
      wire [ADDRESS_BITS-1:0] reads_at, writes_at;
      wire [127:0] word;
      wire [15:0] mask;
      wire [8:0] word_index;
      wire to_channels, to_table, reads, ends;
      wire unused_by_second = &{1'b0, pair_valid, reads, reads_at, writes_at, mask, ends};
      nngen_delay #(.WIDTH(139), .CYCLES(side)) constants (
          .clk_i(clk_i), .clear_i(1'b0), .data_o({to_channels, to_table, word_index, word}),
          .data_i({word_valid_i[0] && word_target_i[3:0] == `NNGEN_TO_CHANNELS,
                   word_valid_i[0] && word_target_i[3:0] == `NNGEN_TO_TABLE, word_index_i[8:0], word_i[127:0]}));

      nngen_epilogue #(
          .DSP_KIND(DSP_KIND), .ADDRESS_BITS(ADDRESS_BITS), .LANES(LANES), .SLICES(OUTPUTS / LANES >> side),
          .PARTIAL_BITS(PARTIAL_BITS), .HAS_TABLES(HAS_TABLES), .HAS_MIX(HAS_MIX), .HAS_OFFSETS(HAS_OFFSETS),
          .HAS_LOG_TABLES(FIRST ? HAS_LOG_TABLES : 0), .HAS_ARG_SELECT(FIRST ? HAS_ARG_SELECT : 0),
          .HAS_ROW_OPS(FIRST ? HAS_ROW_OPS : 0), .TABLES_IN_LUTS(FIRST ? 0 : `NNGEN_PAIR_TABLES_IN_LUTS)
      ) epilogue (
          .clk_i(clk_i), .reset_i(reset_i), .write_channels_i(to_channels), .write_table_i(to_table),
          .write_word_i(word_index), .write_data_i(word), .start_i(start_q && (FIRST || pairs)),
          .read_partial_i(read_partial), .write_partial_i(write_partial), .use_offsets_i(use_offsets),
          .use_table_i(use_table), .log_table_i(log_table), .mirrored_table_i(mirrored_table), .table_slot_i(table_slot),
          .mix_add_i(mix_add), .mix_multiply_i(mix_multiply), .wide_operand_i(FIRST && wide_operand),
          .splat_operand_i(FIRST && splat_operand), .operand_zero_i(operand_zero),
          .operand_multiplier_i(operand_multiplier), .output_shift_i(output_shift), .output_zero_i(output_zero),
          .low_i(low), .high_i(high), .select_smallest_i(select_smallest), .select_latest_i(select_latest),
          .select_index_i(select_index), .wide_output_i(FIRST && wide_output), .table_last_i(table_last),
          .transpose_i(transpose), .side_i(group_lanes[4:0]), .hurries_i(hurries), .arriving_i(pick && (FIRST || pairs)),
          .valid_i(FIRST ? sums_valid : pair_valid), .sums_i(sums[38*LANES*side+:38*LANES]), .input_sums_i(input_sums),
          .low_bytes_i(sums_low_bytes), .channel_entry_i(FIRST ? sums_entry : sums_entry + 1'b1),
          .output_address_i(sums_output_address), .operand_address_i(sums_operand_address), .lanes_i(sums_lanes),
          .slice_i(sums_slice >> side), .ends_pool_i(sums_end_pool), .final_i(sums_final), .operand_valid_o(reads),
          .operand_address_o(reads_at), .operand_data_i(operand_data_i[128*side+:8*LANES]),
          .result_valid_o(result_valid_o[side]), .result_address_o(writes_at), .result_mask_o(mask),
          .result_data_o(result_data_o[128*side+:128]), .done_o(ends));
    end
  endgenerate
  assign {operand_valid_o, operand_address_o, operand_pair_o} = {g_side[0].reads, g_side[0].reads_at, pairs};
  assign {result_address_o, result_mask_o, done_o} = {g_side[0].writes_at, g_side[0].mask, g_side[0].ends};

`ifndef SYNTHESIS
  localparam FLUSH_CYCLES = `NNGEN_ARRAY_CYCLES(`NNGEN_CHAIN(DSP_KIND, LANES), DOUBLE_CLOCK) + `NNGEN_EPILOGUE_CYCLES +
                            (HAS_TABLES != 0 ? `NNGEN_TABLE_CYCLES : 0) + (HAS_OFFSETS != 0 ? `NNGEN_OFFSET_CYCLES : 0);

  wire [31:0] pick_lanes = LANES << pairs;

  function [31:0] drain_cycles(input [7:0] lanes);
    drain_cycles = `NNGEN_DRAIN_CYCLES(PIXELS, ({24'd0, lanes} + pick_lanes - 1) / pick_lanes + {29'd0, stacked}, pauses);
  endfunction

  reg [31:0] age_q, since_tap_q;
  reg walks_q;
  always @(posedge clk_i) begin
    age_q <= running_q ? age_q + 1 : 1;
    walks_q <= running_q && (walks_q || tap_valid_o);
    since_tap_q <= tap_grant_i ? 1 : since_tap_q + 1;
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!start_q || !(table_last || transpose || skip_pauses) || HAS_ROW_OPS != 0,
                  "only hardware with the row operations is asked for one")
    `NNGEN_ASSERT(!start_q || stack_repeats == 0 || HAS_STACKS != 0, "only hardware with stacks is asked for one")
    `NNGEN_ASSERT(!start_q || !pair_slices || (EPILOGUES == 2 && !(wide_output || wide_operand || table_last || transpose) &&
                                               !(splat_operand && (mix_add || mix_multiply))),
                  "only a wide epilogue is asked for pairs, and only for vectors of bytes")
    `NNGEN_ASSERT(!running_q || valid_i, "a command stays until it is done")
    `NNGEN_ASSERT(!start_q || {25'd0, interval} >= drain_cycles(group_lanes),
                  "the interval of a command lets each bundle drain")
    `NNGEN_ASSERT(!tap_valid_o || walks_q || (age_q >= `NNGEN_WALKER_CYCLES(1) && age_q <= `NNGEN_WALKER_CYCLES(PIXELS)),
                  "the walkers have the latency that the compiler expects")
    `NNGEN_ASSERT(!done_o || transpose || since_tap_q == FLUSH_CYCLES + drain_cycles(last_group_lanes),
                  "the array, the drain and the epilogue have the latency that the compiler expects")
  end
`endif
endmodule

`default_nettype wire
