// The FIFO holds exactly what went in and has not come out. Any one item may be followed: it leaves unchanged,
// after all that were ahead of it.
module fifo_proof #(
    parameter WIDTH      = 8,
    parameter DEPTH_BITS = 2
) (
    input wire             clk_i,
    input wire             reset_i,
    input wire             valid_i,
    input wire [WIDTH-1:0] data_i,
    input wire             ready_i,
    input wire             follow_i
);
  localparam DEPTH = 1 << DEPTH_BITS;

  wire ready_o, valid_o;
  wire [WIDTH-1:0] data_o;
  nngen_fifo #(.WIDTH(WIDTH), .DEPTH_BITS(DEPTH_BITS)) dut (.*);

  wire push = valid_i && ready_o;
  wire pop = valid_o && ready_i;

  reg was_reset = 0, following;
  reg [DEPTH_BITS:0] held, ahead;
  reg [WIDTH-1:0] item;
  always @(posedge clk_i) begin
    held <= held + push - pop;
    if (!following) {following, ahead, item} <= {push && follow_i, held - pop, data_i};
    else if (pop) {following, ahead} <= {ahead != 0, ahead - 1'b1};
    if (reset_i) {was_reset, following, held} <= {1'b1, 1'b0, {DEPTH_BITS + 1{1'b0}}};
  end

  always @*
    if (was_reset) begin
      assert (valid_o == (held != 0));
      assert (ready_o == (held != DEPTH));
      if (following && ahead == 0) assert (valid_o && data_o == item);
    end

  (* keep *) wire reach_full = was_reset && following && !ready_o;
  (* keep *) wire reach_push_with_pop = was_reset && following && ahead == 0 && push && pop;

`ifdef INVARIANTS
  wire [DEPTH_BITS-1:0] head_q, tail_q;
  wire [DEPTH_BITS:0] count_q;
  wire [WIDTH*DEPTH-1:0] entries;
  wire [DEPTH_BITS-1:0] tail = head_q + held, slot = head_q + ahead;
  integer index;
  always @*
    if (was_reset) begin
      assert (held <= DEPTH && count_q == held && tail_q == tail);
      if (following) assert (ahead < held);
      for (index = 0; index < DEPTH; index = index + 1)
        if (following && slot == index) assert (entries[WIDTH*index+:WIDTH] == item);
    end
`endif
endmodule
