// What the harnesses of the ports and the arbiter share.

// An offer stays as it is until it is taken.
module stays #(
    parameter WIDTH = 1
) (
    input wire             clk_i,
    input wire             reset,
    input wire             valid,
    input wire             ready,
    input wire [WIDTH-1:0] data
);
  reg stalled = 0;
  reg [WIDTH-1:0] earlier;
  always @(posedge clk_i) {stalled, earlier} <= {!reset && valid && !ready, data};
  always @* if (stalled && !reset) assert (valid && data == earlier);
endmodule

// Nothing leaves that did not enter, and any one item leaves unchanged, after all that were ahead of it.
module in_order #(
    parameter WIDTH = 1,
    parameter MOST  = 4
) (
    input  wire                          clk_i,
    input  wire                          reset,
    input  wire                          follow,
    input  wire                          enters,
    input  wire [             WIDTH-1:0] entering,
    input  wire                          leaves,
    input  wire [             WIDTH-1:0] leaving,
    output reg  [$clog2(MOST + 2) - 1:0] held
);
  reg following;
  reg [$clog2(MOST + 2) - 1:0] ahead;
  reg [WIDTH-1:0] item;
  always @(posedge clk_i) begin
    held <= held + enters - leaves;
    if (!following) {following, ahead, item} <= {enters && follow, held - leaves, entering};
    else if (leaves) {following, ahead} <= {ahead != 0, ahead - 1'b1};
    if (reset) {following, held} <= 0;
  end

  always @*
    if (!reset) begin
      assert (held <= MOST && !(leaves && held == 0));
      if (following && ahead == 0 && leaves) assert (leaving == item);
    end
endmodule
