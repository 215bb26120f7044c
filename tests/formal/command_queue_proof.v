// The token logic. As long as the other queues' counts only grow, a command is offered only once every count has reached
// its token and if its opcode is right; it is then offered within two cycles, and stays until it is taken.
module command_queue_proof #(
    parameter OWN_TOKEN = 0
) (
    input wire         clk_i,
    input wire         start_i,
    input wire [ 25:0] first_block_i,
    input wire [ 25:0] blocks_i,
    input wire [ 23:0] commands_i,
    input wire         fetch_ready_i,
    input wire         word_valid_i,
    input wire [127:0] word_i,
    input wire [ 95:0] completed_i,
    input wire         ready_i,
    input wire         done_i
);
  localparam QUEUE = 3;
  reg reset_i = 1, have_grown = 1, stalled = 0;
  reg [95:0] earlier_counts;
  reg [255:0] earlier_command;
  reg [23:0] done;
  reg [1:0] was_free = 0;

  wire [255:0] command_o;
  wire [23:0] completed_o;
  wire [3:0] waits_for_o;
  wire valid_o, invalid_o, full_q;
  nngen_command_queue #(.QUEUE(QUEUE), .WORDS(2), .OWN_TOKEN(OWN_TOKEN)) dut (
      .fetch_valid_o(), .fetch_block_o(), .layer_o(), .place_o(), .finished_o(), .*);

  reg grow, has_tokens;
  integer queue;
  always @* begin
    {grow, has_tokens} = 2'b11;
    for (queue = 0; queue < 4; queue = queue + 1) begin
      if (!reset_i && completed_i[24*queue+:24] < earlier_counts[24*queue+:24]) grow = 0;
      if ((queue != QUEUE || OWN_TOKEN != 0) && completed_i[24*queue+:24] < command_o[8+24*queue+:24]) has_tokens = 0;
    end
  end

  wire is_free = has_tokens && command_o[7:0] == 160 + QUEUE;
  always @(posedge clk_i) begin
    {reset_i, have_grown, earlier_counts, earlier_command} <= {1'b0, have_grown && grow, completed_i, command_o};
    stalled <= !reset_i && valid_o && !ready_i;
    was_free <= reset_i || (valid_o && ready_i) ? 0 : {was_free[0], full_q && is_free};
    done <= reset_i ? 0 : done + done_i;
  end

  always @*
    if (!reset_i && have_grown && grow) begin
      if (valid_o) assert (full_q && is_free && !invalid_o);
      if (stalled) assert (valid_o && command_o == earlier_command);
      if (&was_free) assert (valid_o);
      assert (completed_o == done);
    end

`ifdef INVARIANTS
  wire [1:0] filling_q;
  always @* if (!reset_i) assert (full_q ? filling_q == 0 : ^filling_q);
`endif
endmodule
