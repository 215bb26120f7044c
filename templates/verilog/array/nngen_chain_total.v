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
  genvar chain;
  generate
    for (chain = 0; chain < CHAINS; chain = chain + 1) begin : g_chain
      wire [SPLIT+19:0] both = chains_i[(SPLIT+20)*chain+:SPLIT+20];
      // A negative low half has borrowed one from the high half.
      wire [19:0] high = both[SPLIT+:20] + {19'd0, both[SPLIT-1]};
      wire [19:0] low = {{20 - SPLIT{both[SPLIT-1]}}, both[SPLIT-1:0]};
      wire [19:0] high_sum, low_sum;

      if (chain == 0) begin : g_first
        assign high_sum = high;
        assign low_sum  = low;
      end else begin : g_next
        assign high_sum = g_chain[chain-1].high_sum + high;
        assign low_sum  = g_chain[chain-1].low_sum + low;
      end
    end
  endgenerate

  always @(posedge clk_i) begin
    high_o <= g_chain[CHAINS-1].high_sum;
    low_o  <= g_chain[CHAINS-1].low_sum;
  end
endmodule

`default_nettype wire
