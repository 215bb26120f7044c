// Measures each unit against nngen_latencies.vh. Its data is unknown until `go`, so its latency is the time until
// its output is known.
`include "nngen_commands.vh"
`include "nngen_latencies.vh"

module stopwatch #(
    parameter CYCLES = 0
) (
    input wire arrived_i
);
  integer cycles = 0;
  always @(posedge latency_bench.clk) if (latency_bench.go && arrived_i !== 1'b1) cycles <= cycles + 1;
  always @(posedge latency_bench.over) $display("%m %0d %0d", CYCLES, cycles);
endmodule

`define KNOWN(value) (^(value) !== 1'bx)

module latency_bench;
  reg clk = 0, fast_clk = 1, reset = 1, filling = 1, go = 0, over = 0;
  always #1 {clk, fast_clk} = {clk ^ !fast_clk, !fast_clk};
  initial begin
    repeat (2) @(posedge clk);
    reset <= 0;
    repeat (2 * `NNGEN_COMPUTE_WORDS) @(posedge clk);
    filling <= 0;
    repeat (20) @(posedge clk);
    go <= 1;
    repeat (20) @(posedge clk);
    over <= 1;
    @(posedge clk) $finish;
  end
  wire [127:0] data = go ? 128'd0 : 128'bx;

  wire [15:0] scaled, looked_up, mixed;
  nngen_scaler scaler_unit (
      .clk_i(clk), .enable_i(1'b1), .write_channel_i(filling), .write_entry_i(6'd0), .write_data_i(64'd0),
      .read_partial_i(1'b0), .short_bias_i(1'b0), .sum_i(data[37:0]), .low_bytes_i(1'b0), .channel_entry_i(6'd0), .scaled_o(scaled));
  stopwatch #(`NNGEN_SCALER_CYCLES) scaler (`KNOWN(scaled));

  wire [37:0] corrected;
  nngen_offset_adder offset_unit (
      .clk_i(clk), .write_channel_i(filling), .write_entry_i(6'd0), .write_offset_i(8'd1), .use_offsets_i(1'b1),
      .channel_entry_i(6'd0), .sum_i(data[37:0]), .input_sum_i(data[24:0]), .sum_o(corrected));
  stopwatch #(`NNGEN_OFFSET_CYCLES) offset (`KNOWN(corrected));

  nngen_table table_unit (
      .clk_i(clk), .enable_i(1'b1), .write_i(filling), .write_entry_i(9'd128), .write_data_i(33'd0), .bypass_i(1'b0),
      .logarithmic_i(1'b0), .mirrored_i(1'b0), .slot_i(1'b0), .value_i(data[15:0]), .value_o(looked_up));
  stopwatch #(`NNGEN_TABLE_CYCLES) lookup (`KNOWN(looked_up));

  nngen_mixer mixer_unit (
      .clk_i(clk), .enable_i(1'b1), .add_i(1'b1), .multiply_i(1'b0), .operand_zero_i(16'd0),
      .operand_multiplier_i(25'd1), .shift_i(5'd0), .zero_i(16'd0), .low_i(16'h8000), .high_i(16'h7fff),
      .value_i(data[15:0]), .operand_i(data[15:0]), .code_o(mixed));
  stopwatch #(`NNGEN_MIXER_CYCLES) mixer (`KNOWN(mixed));

  wire [63:0] selected, operands;
  nngen_selector #(.LANES(4)) selector_unit (
      .clk_i(clk), .start_i(reset), .smallest_i(1'b0), .latest_i(1'b0), .index_i(1'b0), .valid_i(1'b1),
      .ends_pool_i(1'b1), .slice_i(3'd0), .codes_i(data[63:0]), .codes_o(selected));
  stopwatch #(`NNGEN_SELECTOR_CYCLES) selector (`KNOWN(selected));

  // The second lane of a chain comes a cycle late.
  reg [7:0] late;
  always @(posedge clk) late <= data[7:0];
  wire [19:0] sum;
  nngen_dot_product #(.LANES(2), .CHAIN(2)) dot_product_unit (
      .clk_i(clk), .lane_mode_i(1'b0), .own_lane_i(2'd1), .pairs_i({6'd0, late, 24'd0, data[7:0], 18'd0}),
      .weights_i(16'd0), .sum_a_o(sum));
  stopwatch #(`NNGEN_DOT_PRODUCT_CYCLES(2, 0)) dot_product (`KNOWN(sum));

  wire [255:0] terms;
  wire second_half;
  nngen_clock_phase phase_unit (.clk_i(clk), .fast_clk_i(fast_clk), .reset_i(reset), .late_o(second_half));
  nngen_multipliers #(.DSP_KIND(2), .DOUBLE_CLOCK(1), .LANES(4), .OUTPUTS(8)) pumped_unit (
      .clk_i(clk), .fast_clk_i(fast_clk), .late_i(second_half), .lane_mode_i(1'b0), .pixel_a_i(data[31:0]),
      .pixel_b_i(32'd0), .weights_i(256'd0), .terms_a_o(terms));
  stopwatch #(`NNGEN_DOT_PRODUCT_CYCLES(4, 1)) pumped (`KNOWN(terms));

  wire [127:0] weights;
  nngen_weight_memory #(.LANES(4), .OUTPUTS(4), .CHAIN(2), .ROW_BITS(5)) weight_unit (
      .clk_i(clk), .write_i(filling), .write_target_i(4'd`NNGEN_TO_LANE_WEIGHTS), .write_word_i(20'd0), .write_data_i(128'd0),
      .row_i(data[4:0]), .weights_o(weights));
  stopwatch #(`NNGEN_WEIGHT_READ_CYCLES) weight_read (`KNOWN(weights[31:0]));

  wire [31:0] pixel;
  nngen_feeder #(.LANES(4)) feeder_unit (
      .clk_i(clk), .x_limit_i(16'd1), .y_limit_i(16'd1), .fold_i(1'b0), .wide_input_i(1'b0), .pad_bytes_i(16'hffff),
      .x_a_i(data[15:0]), .y_a_i(data[15:0]), .ends_run_i(1'b0), .read_a_i(32'd0), .pixel_a_o(pixel));
  stopwatch #(`NNGEN_FEEDER_CYCLES) feeder (`KNOWN(pixel));

  // The banks are filled by results. A tap waits for `go`, and the operand reader then starts too.
  wire [255:0] tap_data;
  wire [127:0] operand_data;
  wire [9:0] operand_address;
  wire operand_valid;
  nngen_activation_memory #(.BANKS(1), .BANK_BITS(1), .WORD_BITS(5)) memory_unit (
      .clk_i(clk), .reset_i(reset), .result_valid_i(filling), .result_address_i(10'd0), .result_mask_i(16'hffff),
      .result_data_i(128'd0), .load_valid_i(1'b0), .store_valid_i(1'b0), .tap_valid_i(1'b1), .tap_hold_i(!go),
      .tap_addresses_i(20'd0), .tap_data_o(tap_data), .operand_valid_i(operand_valid),
      .operand_address_i(operand_address), .operand_pair_i(1'b0), .operand_data_o(operand_data));
  stopwatch #(`NNGEN_BANK_READ_CYCLES) bank_read (`KNOWN(tap_data));

  nngen_operand_reader #(.ADDRESS_BITS(10), .LANES(4)) operand_unit (
      .single_i(1'b0),
      .clk_i(clk), .enable_i(1'b1), .wide_i(1'b0), .splat_i(1'b0), .valid_i(go), .address_i(10'd0),
      .read_valid_o(operand_valid), .read_address_o(operand_address), .read_data_i(operand_data[31:0]),
      .operands_o(operands));
  stopwatch #(`NNGEN_OPERAND_CYCLES) operand (`KNOWN(operands));

  // The queue holds two commands, and the first leaves at `go`.
  reg started = 0, left = 0;
  always @(posedge clk) {started, left} <= {!reset, go};
  wire offers;
  nngen_command_queue #(.WORDS(`NNGEN_COMPUTE_WORDS)) queue_unit (
      .clk_i(clk), .reset_i(reset), .start_i(!reset && !started), .first_block_i(26'd0), .blocks_i(26'd6),
      .commands_i(24'd2), .fetch_ready_i(1'b1), .word_valid_i(filling && !reset), .word_i(128'd`NNGEN_FIRST_OPCODE),
      .completed_i({96{1'b1}}), .valid_o(offers), .ready_i(go && !left), .done_i(1'b0));
  stopwatch #(`NNGEN_QUEUE_CYCLES(`NNGEN_COMPUTE_WORDS)) queue (left && offers);
endmodule
