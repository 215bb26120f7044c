`default_nettype none
`include "nngen_limits.vh"

// One lane of the epilogue, from a sum to its output code: offset, scale, table, second tensor and clamp.
// It has its own copy of the controls, since one register for all lanes would drive thousands of loads.
module nngen_epilogue_lane #(
    parameter DSP_KIND       = 0,
    parameter PARTIAL_BITS   = 6,
    parameter HAS_TABLES     = 1,
    parameter HAS_LOG_TABLES = 1,
    parameter TABLE_IN_LUTS  = 0,
    parameter HAS_MIX        = 1,
    parameter MAY_SWAP       = 1,  // The table may come after the clamp.
    parameter HAS_OFFSETS    = 1
) (
    input  wire                             clk_i,
    input  wire [       2*PARTIAL_BITS+8:0] scaler_controls_i,
    input  wire [                     10:0] mixer_controls_i,
    input  wire                             write_channel_i,
    input  wire [                      5:0] write_entry_i,
    input  wire [                     63:0] written_channel_i,
    input  wire                             write_table_i,
    input  wire [                      8:0] write_segment_i,
    input  wire [                     32:0] written_segment_i,
    input  wire                             use_offsets_i,
    input  wire [                      5:0] offset_entry_i,
    input  wire                             keep_partial_i,
    input  wire                             table_slot_i,
    input  wire                             table_last_i,
    input  wire [                     15:0] operand_zero_i,
    input  wire [                     24:0] operand_multiplier_i,
    input  wire [                     15:0] output_zero_i,
    input  wire [                     15:0] low_i,
    input  wire [                     15:0] high_i,
    input  wire [                     37:0] sum_i,
    input  wire [`NNGEN_INPUT_SUM_BITS-1:0] input_sum_i,
    input  wire [                     15:0] operand_i,
    output wire [                     15:0] code_o
);
  /* verilator no_inline_module */
  wire [PARTIAL_BITS-1:0] partial_entry, kept_entry;
  wire [5:0] channel_entry;
  wire [4:0] shift;
  wire scales, read_partial, low_bytes, mixes, use_table, log_table, mirrored_table, mix_add, mix_multiply, swaps;
  nngen_replica #(.WIDTH(2 * PARTIAL_BITS + 9)) for_scaler (
      .clk_i(clk_i), .data_i(scaler_controls_i),
      .data_o({scales, read_partial, low_bytes, channel_entry, partial_entry, kept_entry}));
  nngen_replica #(.WIDTH(11)) for_mixer (
      .clk_i(clk_i), .data_i(mixer_controls_i),
      .data_o({mixes, use_table, log_table, mirrored_table, mix_add, mix_multiply, shift}));

  wire [37:0] sum;
  wire [15:0] scaled, activated, mixed;
  generate
    if (MAY_SWAP != 0) begin : g_swap
      nngen_replica order (.clk_i(clk_i), .data_i(table_last_i), .data_o(swaps));
    end else begin : g_no_swap
      wire unused = &{1'b0, table_last_i};
      assign swaps = 1'b0;
    end

    if (HAS_OFFSETS != 0) begin : g_offsets
      nngen_offset_adder #(.DSP_KIND(DSP_KIND)) adder (
          .clk_i(clk_i), .write_channel_i(write_channel_i), .write_entry_i(write_entry_i),
          .write_offset_i(written_channel_i[`NNGEN_SHORT_BIAS_BITS+:8]), .use_offsets_i(use_offsets_i),
          .channel_entry_i(offset_entry_i), .sum_i(sum_i), .input_sum_i(input_sum_i), .sum_o(sum));
    end else begin : g_no_offsets
      wire unused = &{1'b0, offset_entry_i, input_sum_i};
      assign sum = sum_i;
    end

    if (HAS_TABLES != 0) begin : g_table
      nngen_table #(.DSP_KIND(DSP_KIND), .HAS_LOG_TABLES(HAS_LOG_TABLES), .IN_LUTS(TABLE_IN_LUTS)) lookup (
          .clk_i(clk_i), .enable_i(mixes), .write_i(write_table_i), .write_entry_i(write_segment_i),
          .write_data_i(written_segment_i), .bypass_i(!use_table), .logarithmic_i(log_table),
          .mirrored_i(mirrored_table), .slot_i(table_slot_i), .value_i(swaps ? mixed : scaled), .value_o(activated));
    end else begin : g_no_table
      wire unused = &{1'b0, write_table_i, write_segment_i, written_segment_i, use_table, log_table, mirrored_table,
                      table_slot_i};
      assign activated = scaled;
    end
  endgenerate

  nngen_scaler #(.DSP_KIND(DSP_KIND), .PARTIAL_BITS(PARTIAL_BITS)) scaler (
      .clk_i(clk_i), .enable_i(scales), .write_channel_i(write_channel_i), .write_entry_i(write_entry_i),
      .write_data_i(written_channel_i), .read_partial_i(read_partial), .short_bias_i(HAS_OFFSETS != 0 && use_offsets_i),
      .sum_i(sum), .low_bytes_i(low_bytes), .channel_entry_i(channel_entry), .partial_entry_i(partial_entry),
      .keep_partial_i(keep_partial_i), .kept_entry_i(kept_entry), .scaled_o(scaled));

  nngen_mixer #(.DSP_KIND(DSP_KIND), .HAS_MIX(HAS_MIX)) mixer (
      .clk_i(clk_i), .enable_i(mixes), .add_i(mix_add), .multiply_i(mix_multiply), .operand_zero_i(operand_zero_i),
      .operand_multiplier_i(operand_multiplier_i), .shift_i(shift), .zero_i(output_zero_i), .low_i(low_i),
      .high_i(high_i), .value_i(swaps ? scaled : activated), .operand_i(operand_i), .code_o(mixed));

  assign code_o = swaps ? activated : mixed;
endmodule

`default_nettype wire
