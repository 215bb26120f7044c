`default_nettype none

// Parts the two products that each chain of DSPs holds, and adds up the chains. Latency 1.
module nngen_chain_total #(
    parameter CHAINS = 2,
    parameter SPLIT  = 18  // The high product sits above this many bits of the low one.
) (
    input  wire                         clk_i,
    input  wire [(SPLIT+20)*CHAINS-1:0] chains_i,
    output reg  [                 19:0] high_o,
    output reg  [                 19:0] low_o
);
  reg [SPLIT+19:0] both;
  reg [19:0] high, low;
  integer chain;
  always @* begin
    {high, low} = 0;
    for (chain = 0; chain < CHAINS; chain = chain + 1) begin
      both = chains_i[(SPLIT+20)*chain+:SPLIT+20];
      high = high + (both[SPLIT+:20] + {19'd0, both[SPLIT-1]});  // A negative low half has borrowed one.
      low  = low + {{20 - SPLIT{both[SPLIT-1]}}, both[SPLIT-1:0]};
    end
  end

  always @(posedge clk_i) begin
    high_o <= high;
    low_o  <= low;
  end
endmodule

`default_nettype wire
