// The skid buffer is a queue of two: it offers the oldest item until that is taken, and refuses only when full.
module skid_buffer_proof #(
    parameter WIDTH   = 8,
    parameter CLEARED = 2
) (
    input wire             clk_i,
    input wire             reset_i,
    input wire             valid_i,
    input wire [WIDTH-1:0] data_i,
    input wire             ready_i
);
  wire ready_o, valid_o;
  wire [WIDTH-1:0] data_o;
  nngen_skid_buffer #(.WIDTH(WIDTH), .CLEARED(CLEARED)) dut (.*);

  wire push = valid_i && ready_o;
  wire pop = valid_o && ready_i;

  reg was_reset = 0;
  reg [1:0] held;
  reg [WIDTH-1:0] oldest, second;
  wire [1:0] staying = held - pop;
  always @(posedge clk_i) begin
    held <= staying + push;
    if (pop) oldest <= second;
    if (push && staying == 0) oldest <= data_i;
    if (push && staying == 1) second <= data_i;
    if (reset_i) {was_reset, held} <= {1'b1, 2'd0};
  end

  always @*
    if (was_reset) begin
      assert (valid_o == (held != 0));
      assert (ready_o == (held < 2));
      if (valid_o) assert (data_o == oldest);
      else assert ((data_o & ~({WIDTH{1'b1}} << CLEARED)) == 0);
    end

  (* keep *) wire reach_leaving_full = was_reset && held == 2 && pop && oldest != second;
  (* keep *) wire reach_push_with_pop = was_reset && push && pop;

`ifdef INVARIANTS
  wire [WIDTH-1:0] spare_q;
  always @* if (was_reset) assert (held < 2 || (held == 2 && spare_q == second));
`endif
endmodule
