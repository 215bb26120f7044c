`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_burst.vh"
`include "nngen_commands.vh"

// Reads the parameter header, checks that it was made for this hardware, and runs the four command queues:
// constants (weights, channel scales, tables), loads, compute and stores.
//
// The header is four words: {hardware id, format, magic}, then for each queue its list's offset, its bytes, and its
// number of commands.
module nngen_sequencer #(
    parameter [127:0] IDENTITY       = 128'd0,  // The header's first word.
    parameter         AXI_BYTES      = 16,
    parameter         HAS_HOST_CALLS = 1
) (
    input  wire                                 clk_i,
    input  wire                                 reset_i,
    input  wire [                         31:0] parameters_i,
    output wire                                 burst_valid_o,
    input  wire                                 burst_ready_i,
    output wire [        `NNGEN_BURST_BITS-1:0] burst_o,
    input  wire                                 word_valid_i,
    input  wire [                          3:0] word_target_i,
    input  wire [                          1:0] word_index_i,
    input  wire [                        127:0] word_i,
    output wire [                          3:0] valid_o,
    input  wire [                          3:0] ready_i,
    input  wire [                          3:0] done_i,
    input  wire [                          3:0] rejected_i,           // The unit cannot run the command on offer.
    output wire [128*`NNGEN_TRANSFER_WORDS-1:0] constants_command_o,
    output wire [128*`NNGEN_TRANSFER_WORDS-1:0] load_command_o,
    output wire [ 128*`NNGEN_COMPUTE_WORDS-1:0] compute_command_o,
    output wire [128*`NNGEN_TRANSFER_WORDS-1:0] store_command_o,
    output wire [                         15:0] layer_o,
    output wire [                          3:0] compute_waits_for_o,
    output reg                                  foreign_o,
    output reg                                  invalid_o,
    output wire [                         31:0] invalid_address_o,
    output wire                                 finished_o
);
  localparam QUEUES = `NNGEN_QUEUES;
  localparam HEADER = QUEUES;  // Its fetch takes turns with those of the queues.
  localparam FETCH_BITS = 26 + 4;  // {block, target}
  localparam [1:0] IDENTITY_WORD = 2'd0, LAST_HEADER_WORD = 2'd3;
  localparam [3:0] TARGET_QUEUE = `NNGEN_TO_FIRST_QUEUE, TARGET_HEADER = `NNGEN_TO_HEADER;
  localparam [31:0] LAST_BEAT = `NNGEN_BLOCK_BYTES / AXI_BYTES - 1;
  localparam [31:0] LAST_BYTE = AXI_BYTES - 1;

  reg [127:0] offsets_q, sizes_q, counts_q;
  reg header_asked_q, start_q;
  wire header_word = word_valid_i && word_target_i == TARGET_HEADER;
  wire [25:0] image_block;
  wire [5:0] image_byte;
  assign {image_block, image_byte} = parameters_i;

  wire [HEADER:0] fetch_valid, fetch_ready;
  wire [FETCH_BITS*(HEADER+1)-1:0] fetches;
  assign fetch_valid[HEADER] = !header_asked_q;
  assign fetches[FETCH_BITS*HEADER+:FETCH_BITS] = {26'd0, TARGET_HEADER};

  always @(posedge clk_i) begin
    if (header_word) {counts_q, sizes_q, offsets_q} <= {word_i, counts_q, sizes_q};
    if (reset_i) begin
      {header_asked_q, start_q, foreign_o} <= 3'b000;
    end else begin
      if (fetch_ready[HEADER]) header_asked_q <= 1'b1;
      if (header_word && word_index_i == IDENTITY_WORD) foreign_o <= word_i != IDENTITY;
      start_q <= header_word && word_index_i == LAST_HEADER_WORD && !foreign_o;
    end
  end

  wire [FETCH_BITS-1:0] offered;
  wire [25:0] block;
  wire [3:0] target;
  wire offered_valid, offered_ready;
  nngen_round_robin #(.STREAMS(HEADER + 1), .WIDTH(FETCH_BITS)) turns (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(fetch_valid), .ready_o(fetch_ready), .data_i(fetches),
      .valid_o(offered_valid), .ready_i(offered_ready), .data_o(offered));
  nngen_skid_buffer #(.WIDTH(FETCH_BITS)) chosen (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(offered_valid), .ready_o(offered_ready), .data_i(offered),
      .valid_o(burst_valid_o), .ready_i(burst_ready_i), .data_o({block, target}));
  assign burst_o[`NNGEN_BURST_BUS_ADDRESS] = {image_block + block, 6'd0};
  assign burst_o[`NNGEN_BURST_LAST_BEAT] = LAST_BEAT[3:0];
  assign burst_o[`NNGEN_BURST_CHIP_ADDRESS] = 24'd0;
  assign burst_o[`NNGEN_BURST_FIRST_BYTE] = 4'd0;
  assign burst_o[`NNGEN_BURST_LAST_BYTE] = LAST_BYTE[3:0];
  assign burst_o[`NNGEN_BURST_TARGET] = target;
  assign burst_o[`NNGEN_BURST_ENDS_COMMAND] = 1'b0;

  wire [24*QUEUES-1:0] completed;
  wire [QUEUES-1:0] invalid, finished, misplaced;

  genvar index;
  generate
    for (index = 0; index < QUEUES; index = index + 1) begin : g_queue
      localparam WORDS = index == `NNGEN_COMPUTE_QUEUE ? `NNGEN_COMPUTE_WORDS : `NNGEN_TRANSFER_WORDS;
      localparam [31:0] NUMBER = index;
      localparam [3:0] TARGET = TARGET_QUEUE + NUMBER[3:0];
      wire [128*WORDS-1:0] command;
      wire [15:0] layer;
      wire [3:0] waits_for;
      wire [27:0] place;
      wire [25:0] first_block, blocks, fetch_block;
      wire [23:0] commands;
      wire [7:0] unused_count;
      wire [5:0] first_byte, odd_bytes;
      wire unused_status = &{1'b0, layer, waits_for};

      assign {first_block, first_byte} = offsets_q[32*index+:32];
      assign {blocks, odd_bytes} = sizes_q[32*index+:32];
      assign {unused_count, commands} = counts_q[32*index+:32];
      assign misplaced[index] = first_byte != 0 || odd_bytes != 0;
      assign fetches[FETCH_BITS*index+:FETCH_BITS] = {fetch_block, TARGET};
      nngen_command_queue #(
          .QUEUE(index), .WORDS(WORDS), .OWN_TOKEN(index == `NNGEN_STORE_QUEUE ? HAS_HOST_CALLS : 0)
      ) queue (
          .clk_i(clk_i), .reset_i(reset_i), .start_i(start_q), .first_block_i(first_block), .blocks_i(blocks),
          .commands_i(commands), .fetch_valid_o(fetch_valid[index]), .fetch_ready_i(fetch_ready[index]),
          .fetch_block_o(fetch_block), .word_valid_i(word_valid_i && word_target_i == TARGET),
          .word_i(word_i), .completed_i(completed), .valid_o(valid_o[index]), .ready_i(ready_i[index]),
          .command_o(command), .waits_for_o(waits_for), .layer_o(layer), .invalid_o(invalid[index]),
          .place_o(place), .done_i(done_i[index]), .completed_o(completed[24*index+:24]),
          .finished_o(finished[index]));
    end
  endgenerate

  // An invalid command never leaves its queue, so its place stands still.
  wire [QUEUES-1:0] stuck = invalid | rejected_i;
  reg [27:0] invalid_place_q;
  always @(posedge clk_i) begin
    invalid_o <= !reset_i && stuck != 0;
    invalid_place_q <= stuck[`NNGEN_CONSTANTS_QUEUE] ? g_queue[`NNGEN_CONSTANTS_QUEUE].place :
                       stuck[`NNGEN_LOAD_QUEUE] ? g_queue[`NNGEN_LOAD_QUEUE].place :
                       stuck[`NNGEN_COMPUTE_QUEUE] ? g_queue[`NNGEN_COMPUTE_QUEUE].place :
                       g_queue[`NNGEN_STORE_QUEUE].place;
  end

  assign constants_command_o = g_queue[`NNGEN_CONSTANTS_QUEUE].command;
  assign load_command_o = g_queue[`NNGEN_LOAD_QUEUE].command;
  assign compute_command_o = g_queue[`NNGEN_COMPUTE_QUEUE].command;
  assign store_command_o = g_queue[`NNGEN_STORE_QUEUE].command;
  assign layer_o = g_queue[`NNGEN_COMPUTE_QUEUE].layer;
  assign compute_waits_for_o = g_queue[`NNGEN_COMPUTE_QUEUE].waits_for;
  assign invalid_address_o = {{image_block, 2'd0} + invalid_place_q, 4'd0};
  assign finished_o = &finished;

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(QUEUES == 4, "a word of the header has a number for each queue")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(image_byte == 0, "the address of the parameters is a multiple of 64")
    `NNGEN_ASSERT(!start_q || misplaced == 0, "each command list is whole blocks")
  end
`endif
endmodule

`default_nettype wire
