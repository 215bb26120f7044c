`default_nettype none
`include "nngen_dsp_kinds.vh"

// One output of the array: two pixels' dot products with the same weights, from chains of packed DSPs.
// Lane k of a chain arrives k cycles late. The latency counts from lane 0.
module nngen_dot_product #(
    parameter DSP_KIND = 0,
    parameter LANES    = 16,
    parameter CHAIN    = 8
) (
    input  wire                clk_i,
    input  wire                lane_mode_i,
    input  wire [   LANES-1:0] own_lane_i,   // A constant: the one lane that counts in lane mode.
    input  wire [32*LANES-1:0] pairs_i,
    input  wire [ 8*LANES-1:0] weights_i,
    output wire [        19:0] sum_a_o,
    output wire [        19:0] sum_b_o
);
  /* verilator no_inline_module */
  localparam CHAINS = LANES / CHAIN;
  localparam SPLIT = `NNGEN_SPLIT(DSP_KIND);

  wire [(SPLIT+20)*CHAINS-1:0] chains;

  genvar lane, chain;
  generate
`ifdef SYNTHESIS
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [7:0] weight = weights_i[8*lane+:8];
      wire [47:0] cascade_in, cascade_out, sum;
      wire unused = &{1'b0, cascade_out, sum, pairs_i[32*lane+27+:5]};

      if (lane % CHAIN == 0) begin : g_first
        assign cascade_in = 48'd0;
      end else begin : g_next
        assign cascade_in = g_lane[lane-1].cascade_out;
      end

      nngen_dsp #(.DSP_KIND(DSP_KIND), .CHAINED(1), .FIRST(lane % CHAIN == 0 ? 1 : 0)) dsp (
          .clk_i(clk_i), .mute_i(lane_mode_i && !own_lane_i[lane]), .take_i(1'b1), .pass_i(1'b1),
          .a_i(pairs_i[32*lane+:27]), .d_i(-27'sd128),
          .b_i({{10{weight[7]}}, weight}), .c_i(48'd0), .cascade_i(cascade_in), .cascade_o(cascade_out), .sum_o(sum));
    end

    for (chain = 0; chain < CHAINS; chain = chain + 1) begin : g_chain
      assign chains[(SPLIT+20)*chain+:SPLIT+20] = g_lane[CHAIN*chain+CHAIN-1].sum[SPLIT+19:0];
    end
`else
    // The same chains, cycle for cycle, at less than half the cost to a simulator: each lane multiplies before it waits,
    // and one register after each chain stands for those of its muted products.
    wire [LANES-1:0] mutes = lane_mode_i ? ~own_lane_i : {LANES{1'b0}};

    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [63:0] pair = ({32'd0, pairs_i[32*lane+:32]} ^ 64'h400_0000) - 64'h400_0080;
      wire [63:0] weight = ({56'd0, weights_i[8*lane+:8]} ^ 64'h80) - 64'h80;
      reg [63:0] product_q, product_q2, sum_q;
      wire [63:0] cascade = lane % CHAIN == 0 ? 64'd0 : g_lane[lane%CHAIN==0?lane : lane-1].sum_q;
      always @(posedge clk_i) begin
        sum_q <= mutes[lane] ? cascade : cascade + product_q2;
        product_q2 <= product_q;
        product_q <= pair * weight;
      end
    end

    for (chain = 0; chain < CHAINS; chain = chain + 1) begin : g_chain
      reg [63:0] sum_q;
      wire unused = &{1'b0, sum_q};
      always @(posedge clk_i) sum_q <= g_lane[CHAIN*chain+CHAIN-1].sum_q;
      assign chains[(SPLIT+20)*chain+:SPLIT+20] = sum_q[SPLIT+19:0];
    end
`endif
  endgenerate

  nngen_chain_total #(.CHAINS(CHAINS), .SPLIT(SPLIT)) total (
      .clk_i(clk_i), .chains_i(chains), .high_o(sum_a_o), .low_o(sum_b_o));
endmodule

`default_nettype wire
