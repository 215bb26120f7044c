`default_nettype none

// Reads the parameter header, checks that it was made for this hardware, and runs the four command queues:
// 0 constants (weights, channel scales, tables), 1 loads, 2 compute, 3 stores.
//
// The header is four words: {hardware id, format, magic}, then for each queue its list's offset, its bytes, and its
// number of commands.
module nngen_sequencer #(
    parameter [63:0] HARDWARE_ID = 64'd0,
    parameter        AXI_BYTES   = 16
) (
    input  wire          clk_i,
    input  wire          reset_i,
    input  wire [  31:0] parameters_i,
    output wire          burst_valid_o,
    input  wire          burst_ready_i,
    output wire [  72:0] burst_o,
    input  wire          word_valid_i,
    input  wire [   3:0] word_target_i,
    input  wire [   1:0] word_index_i,
    input  wire [ 127:0] word_i,
    output wire [   3:0] valid_o,
    input  wire [   3:0] ready_i,
    input  wire [   3:0] done_i,
    input  wire [   3:0] rejected_i,           // The unit cannot run the command that it is offered.
    output wire [ 383:0] constants_command_o,
    output wire [ 383:0] load_command_o,
    output wire [1407:0] compute_command_o,
    output wire [ 383:0] store_command_o,
    output wire [  15:0] layer_o,
    output wire [   3:0] compute_waits_for_o,
    output reg           foreign_o,
    output reg           invalid_o,
    output wire [  31:0] invalid_address_o,
    output wire          finished_o
);
  localparam [3:0] TARGET_QUEUE = 4'd8;  // And the three after it.
  localparam [3:0] TARGET_HEADER = 4'd12;
  localparam [31:0] BLOCK_BEATS = 64 / AXI_BYTES - 1;
  localparam [31:0] LAST_BYTE = AXI_BYTES - 1;

  reg [127:0] offsets_q, sizes_q, counts_q;
  reg header_asked_q, start_q;
  wire header_word = word_valid_i && word_target_i == TARGET_HEADER;
  wire unused = &{1'b0, offsets_q, sizes_q, counts_q, parameters_i[5:0]};

  wire [4:0] fetch_valid, fetch_ready;
  wire [5*30-1:0] fetches;
  assign fetch_valid[4] = !header_asked_q;
  assign fetches[4*30+:30] = {26'd0, TARGET_HEADER};

  always @(posedge clk_i) begin
    if (header_word) {counts_q, sizes_q, offsets_q} <= {word_i, counts_q, sizes_q};
    if (reset_i) begin
      {header_asked_q, start_q, foreign_o} <= 3'b000;
    end else begin
      if (fetch_ready[4]) header_asked_q <= 1'b1;
      if (header_word && word_index_i == 0) foreign_o <= word_i != {HARDWARE_ID, 32'd1, 32'h4E474E4E};
      start_q <= header_word && word_index_i == 3 && !foreign_o;
    end
  end

  wire [29:0] offered;
  wire [25:0] block;
  wire [3:0] target;
  wire offered_valid, offered_ready;
  nngen_round_robin #(.STREAMS(5), .WIDTH(30)) turns (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(fetch_valid), .ready_o(fetch_ready), .data_i(fetches),
      .valid_o(offered_valid), .ready_i(offered_ready), .data_o(offered));
  nngen_skid_buffer #(.WIDTH(30)) chosen (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(offered_valid), .ready_o(offered_ready), .data_i(offered),
      .valid_o(burst_valid_o), .ready_i(burst_ready_i), .data_o({block, target}));
  assign burst_o = {parameters_i[31:6] + block, 6'd0, BLOCK_BEATS[3:0], 24'd0, 4'd0, LAST_BYTE[3:0], target, 1'b0};

  wire [95:0] completed;
  wire [4*28-1:0] places;
  wire [3:0] invalid, finished;

  genvar index;
  generate
    for (index = 0; index < 4; index = index + 1) begin : g_queue
      localparam WORDS = index == 2 ? 11 : 3;
      localparam [31:0] NUMBER = index;
      localparam [3:0] TARGET = TARGET_QUEUE + NUMBER[3:0];
      wire [128*WORDS-1:0] command;
      wire [15:0] layer;
      wire [3:0] waits_for;
      wire unused_status = &{1'b0, layer, waits_for};

      assign fetches[30*index+:4] = TARGET;
      nngen_command_queue #(.QUEUE(index), .WORDS(WORDS)) queue (
          .clk_i(clk_i), .reset_i(reset_i), .start_i(start_q), .first_block_i(offsets_q[32*index+6+:26]),
          .blocks_i(sizes_q[32*index+6+:26]), .commands_i(counts_q[32*index+:24]),
          .fetch_valid_o(fetch_valid[index]), .fetch_ready_i(fetch_ready[index]),
          .fetch_block_o(fetches[30*index+4+:26]), .word_valid_i(word_valid_i && word_target_i == TARGET),
          .word_i(word_i), .completed_i(completed), .valid_o(valid_o[index]), .ready_i(ready_i[index]),
          .command_o(command), .waits_for_o(waits_for), .layer_o(layer), .invalid_o(invalid[index]),
          .place_o(places[28*index+:28]), .done_i(done_i[index]), .completed_o(completed[24*index+:24]),
          .finished_o(finished[index]));
    end
  endgenerate

  // An invalid command never leaves its queue, so its place stands still.
  wire [3:0] stuck = invalid | rejected_i;
  reg [27:0] invalid_place_q;
  always @(posedge clk_i) begin
    invalid_o <= !reset_i && stuck != 0;
    invalid_place_q <= stuck[0] ? places[0+:28] : stuck[1] ? places[28+:28] :
                       stuck[2] ? places[56+:28] : places[84+:28];
  end

  assign constants_command_o = g_queue[0].command;
  assign load_command_o = g_queue[1].command;
  assign compute_command_o = g_queue[2].command;
  assign store_command_o = g_queue[3].command;
  assign layer_o = g_queue[2].layer;
  assign compute_waits_for_o = g_queue[2].waits_for;
  assign invalid_address_o = {{parameters_i[31:6], 2'd0} + invalid_place_q, 4'd0};
  assign finished_o = &finished;
endmodule

`default_nettype wire
