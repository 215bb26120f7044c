`default_nettype none
`include "nngen_assertions.vh"

// Offers each of several streams in turn. A turn lasts until its item is taken, or one cycle if it has none.
module nngen_round_robin #(
    parameter STREAMS = 3,
    parameter WIDTH   = 8
) (
    input  wire                     clk_i,
    input  wire                     reset_i,
    input  wire [      STREAMS-1:0] valid_i,
    output wire [      STREAMS-1:0] ready_o,
    input  wire [STREAMS*WIDTH-1:0] data_i,
    output wire                     valid_o,
    input  wire                     ready_i,
    output reg  [        WIDTH-1:0] data_o
);
  reg [STREAMS-1:0] turn_q;

  always @(posedge clk_i)
    if (reset_i) turn_q <= 1;
    else if (!valid_o || ready_i) turn_q <= {turn_q[STREAMS-2:0], turn_q[STREAMS-1]};

  integer stream;
  always @* begin
    data_o = data_i[0+:WIDTH];
    for (stream = 1; stream < STREAMS; stream = stream + 1) if (turn_q[stream]) data_o = data_i[stream*WIDTH+:WIDTH];
  end

  assign valid_o = |(valid_i & turn_q);
  assign ready_o = ready_i ? turn_q : {STREAMS{1'b0}};

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(STREAMS >= 2, "there are at least two streams")
  end

  reg [STREAMS-1:0] waiting_q;
  always @(posedge clk_i) waiting_q <= reset_i ? {STREAMS{1'b0}} : valid_i & ~ready_o;

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT((waiting_q & ~valid_i) == 0, "a stream offers its item until it is taken")
  end
`endif
endmodule

`default_nettype wire
