`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_commands.vh"

// Fetches one unit's command list from DRAM, and releases each command once its tokens have come.
// A token is a count: "queue k has completed at least this many commands".
module nngen_command_queue #(
    parameter QUEUE     = 0,
    parameter WORDS     = `NNGEN_TRANSFER_WORDS,
    parameter OWN_TOKEN = 0                       // Whether a command may also wait for those before it.
) (
    input  wire                 clk_i,
    input  wire                 reset_i,
    input  wire                 start_i,
    input  wire [         25:0] first_block_i,
    input  wire [         25:0] blocks_i,
    input  wire [         23:0] commands_i,
    output wire                 fetch_valid_o,
    input  wire                 fetch_ready_i,
    output wire [         25:0] fetch_block_o,
    input  wire                 word_valid_i,
    input  wire [        127:0] word_i,
    input  wire [         95:0] completed_i,
    output reg                  valid_o,
    input  wire                 ready_i,
    output wire [128*WORDS-1:0] command_o,
    output reg  [          3:0] waits_for_o,
    output reg  [         15:0] layer_o,
    output reg                  invalid_o,
    output reg  [         27:0] place_o,        // Of the command at the head, in words from the image's start.
    input  wire                 done_i,
    output reg  [         23:0] completed_o,
    output reg                  finished_o
);
  localparam [31:0] OPCODE = `NNGEN_FIRST_OPCODE + QUEUE;
  localparam [31:0] COMMAND_WORDS = WORDS;

  reg [128*WORDS-1:0] command_q;

  // The layout of every command's first word. The compiler reads these lines: they are its only definition.
  wire [7:0] opcode = command_q[0+:8];
  wire [95:0] tokens = command_q[8+:96];
  wire [15:0] layer = command_q[104+:16];

  reg [25:0] block_q, blocks_left_q;
  reg [23:0] commands_left_q;
  reg [WORDS-1:0] filling_q;  // The word that is next. It follows the queue's output until a take moves on.
  reg [1:0] block_words_q;
  reg started_q, full_q, checked_q;
  wire [127:0] word;
  wire word_valid, has_room, word_room, unused_idle;

  wire wants_word = started_q && !full_q && commands_left_q != 0;
  wire takes = word_valid && wants_word;
  wire fetches = fetch_valid_o && fetch_ready_i;
  wire leaves = valid_o && ready_i;

  nngen_credit_counter #(.LIMIT_BITS(3)) blocks_held (
      .clk_i(clk_i), .reset_i(reset_i), .take_i(fetches), .return_i(takes && &block_words_q),
      .available_o(has_room), .idle_o(unused_idle));
  nngen_fifo #(.WIDTH(128), .DEPTH_BITS(5)) words (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(word_valid_i), .ready_o(word_room), .data_i(word_i),
      .valid_o(word_valid), .ready_i(wants_word), .data_o(word));

  reg fetching_q;
  integer index, other;
  always @(posedge clk_i) begin
    if (start_i) begin
      {block_q, blocks_left_q, commands_left_q} <= {first_block_i, blocks_i, commands_i};
      place_o <= {first_block_i, 2'd0};
    end else begin
      if (fetches) {block_q, blocks_left_q} <= {block_q + 1'b1, blocks_left_q - 1'b1};
      if (leaves) {commands_left_q, place_o} <= {commands_left_q - 1'b1, place_o + COMMAND_WORDS[27:0]};
    end
    for (index = 0; index < WORDS; index = index + 1)
      if (filling_q[index]) command_q[128*index+:128] <= word;
    for (other = 0; other < `NNGEN_QUEUES; other = other + 1)
      waits_for_o[other] <= full_q && (other != QUEUE || OWN_TOKEN != 0) &&
                            completed_i[24*other+:24] < tokens[24*other+:24];
  end

  always @(posedge clk_i)
    if (reset_i) begin
      {started_q, fetching_q, full_q, checked_q, valid_o, invalid_o, finished_o} <= 0;
      {block_words_q, completed_o, layer_o} <= 0;
      filling_q <= 1;
    end else begin
      if (start_i) started_q <= 1'b1;
      fetching_q <= started_q && !fetches && has_room && blocks_left_q != 0;
      if (takes) block_words_q <= block_words_q + 1'b1;
      if (takes || leaves) filling_q <= {filling_q[WORDS-2:0], full_q};
      full_q <= full_q ? !leaves : takes && filling_q[WORDS-1];
      checked_q <= full_q && !leaves && opcode == OPCODE[7:0];
      invalid_o <= full_q && opcode != OPCODE[7:0];
      valid_o <= checked_q && !leaves && waits_for_o == 0;
      if (full_q) layer_o <= layer;
      if (done_i) completed_o <= completed_o + 1'b1;
      finished_o <= started_q && completed_o == commands_i;
    end

  assign fetch_valid_o = fetching_q;
  assign fetch_block_o = block_q;
  assign command_o = command_q;

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(WORDS >= 2, "a command has at least 2 words")
    `NNGEN_ASSERT(`NNGEN_BLOCK_BYTES == 64, "a block has four words")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!word_valid_i || word_room, "only words that it asked for arrive")
    `NNGEN_ASSERT(!done_i || completed_o != commands_i, "no more commands complete than the list has")
  end
`endif
endmodule

`default_nettype wire
