`default_nettype none
`include "nngen_dsp_kinds.vh"

// Two outputs of the array on the doubled clock. A DSP48E2 holds a weight of each for a whole slow cycle, while two
// pixels take turns. Lane k of a chain has its weights k / 2 slow cycles late, and its pixels k fast cycles late.
module nngen_pumped_dot_product #(
    parameter LANES = 16,
    parameter CHAIN = 8
) (
    input  wire                clk_i,
    input  wire                fast_clk_i,
    input  wire                early_i,      // On the fast clock: high in the first half of a slow cycle.
    input  wire                lane_mode_i,
    input  wire [   LANES-1:0] own_lane_i,   // A constant: the one lane that counts in lane mode.
    input  wire [ 8*LANES-1:0] turns_i,      // On the fast clock: pixel a, then pixel b.
    input  wire [16*LANES-1:0] weights_i,    // The first output's, then the second's.
    output wire [        79:0] sums_o        // From bit 0: pixels a and b of the first output, then of the second.
);
  /* verilator no_inline_module */
  localparam CHAINS = LANES / CHAIN;
  localparam SPLIT = `NNGEN_SPLIT(`NNGEN_DSP48E2), BOTH = SPLIT + 20;
  localparam RAISED = 10;  // A pixel enters at the top of its port, so that its sign has no more loads than a bit.

  wire late, mute;
  nngen_replica second_half (.clk_i(fast_clk_i), .data_i(early_i), .data_o(late));
  nngen_replica muting (.clk_i(fast_clk_i), .data_i(lane_mode_i), .data_o(mute));

  wire [BOTH*CHAINS-1:0] chains_a, chains_b;

  genvar lane, chain;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [7:0] first = weights_i[8*lane+:8];
      wire [7:0] second = weights_i[8*(LANES+lane)+:8];
      wire [47:0] cascade_in, cascade_out, sum;
      wire unused = &{1'b0, cascade_out, sum};

      if (lane % CHAIN == 0) begin : g_first
        assign cascade_in = 48'd0;
      end else begin : g_next
        assign cascade_in = g_lane[lane-1].cascade_out;
      end

      // An odd lane is half a slow cycle behind its neighbour, so its weights wait behind the pre-adder.
      nngen_dsp #(.DSP_KIND(`NNGEN_DSP48E2), .CHAINED(1), .FIRST(lane % CHAIN == 0 ? 1 : 0)) dsp (
          .clk_i(fast_clk_i), .mute_i(mute && !own_lane_i[lane]), .take_i(late), .pass_i(late || lane % 2 == 0),
          .a_i({first[7], first, {SPLIT{1'b0}}}), .d_i({{19{second[7]}}, second}),
          .b_i({turns_i[8*lane+:8], {RAISED{1'b0}}}), .c_i(48'd0), .cascade_i(cascade_in), .cascade_o(cascade_out),
          .sum_o(sum));
    end

    for (chain = 0; chain < CHAINS; chain = chain + 1) begin : g_chain
      wire [BOTH-1:0] sum = g_lane[CHAIN*chain+CHAIN-1].sum[RAISED+:BOTH];
      reg [BOTH-1:0] earlier_q, crossed_a_q, crossed_b_q;
      always @(posedge fast_clk_i) earlier_q <= sum;
      always @(posedge clk_i) begin
        crossed_a_q <= earlier_q;
        crossed_b_q <= sum;
      end
      assign chains_a[BOTH*chain+:BOTH] = crossed_a_q;
      assign chains_b[BOTH*chain+:BOTH] = crossed_b_q;
    end
  endgenerate

  nngen_chain_total #(.CHAINS(CHAINS), .SPLIT(SPLIT)) total_a (
      .clk_i(clk_i), .chains_i(chains_a), .high_o(sums_o[0+:20]), .low_o(sums_o[40+:20]));
  nngen_chain_total #(.CHAINS(CHAINS), .SPLIT(SPLIT)) total_b (
      .clk_i(clk_i), .chains_i(chains_b), .high_o(sums_o[20+:20]), .low_o(sums_o[60+:20]));
endmodule

`default_nettype wire
