`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_dsp_kinds.vh"
`include "nngen_latencies.vh"
`include "nngen_limits.vh"

// The multiply-accumulate array with its weights: 2 pixels x LANES x OUTPUTS products a cycle.
// In lane mode output k takes input lane k alone, which serves depthwise and element-wise work.
// Chain length and latency stay inside: the pixels follow their tap's row and flags as the weights do.
module nngen_mac_array #(
    parameter DSP_KIND = 0,
    parameter LANES    = 16,
    parameter OUTPUTS  = 16,
    parameter ROW_BITS = 10
) (
    input  wire                clk_i,
    input  wire                reset_i,
    input  wire                write_i,
    input  wire                write_everywhere_i,
    input  wire [        19:0] write_word_i,
    input  wire [       127:0] write_data_i,
    input  wire                lane_mode_i,
    input  wire                valid_i,
    input  wire                first_i,
    input  wire                promote_i,
    input  wire                last_i,
    input  wire [ROW_BITS-1:0] row_i,
    input  wire [ 8*LANES-1:0] pixel_a_i,
    input  wire [ 8*LANES-1:0] pixel_b_i,
    output reg                 finished_o,          // From the next cycle on, a pair's sums can be picked.
    input  wire                pick_i,
    input  wire                pick_b_i,
    input  wire [         2:0] pick_slice_i,
    output reg  [38*LANES-1:0] sums_o
);
  localparam CHAIN = `NNGEN_CHAIN(DSP_KIND, LANES);
  localparam SLICES = OUTPUTS / LANES;

  wire [8*LANES*OUTPUTS-1:0] weights;
  nngen_weight_memory #(.LANES(LANES), .OUTPUTS(OUTPUTS), .CHAIN(CHAIN), .ROW_BITS(ROW_BITS)) weight_memory (
      .clk_i(clk_i), .write_i(write_i), .write_everywhere_i(write_everywhere_i), .write_word_i(write_word_i),
      .write_data_i(write_data_i), .row_i(row_i), .weights_o(weights));

  wire add, restart, promote, last;
  nngen_delay #(.WIDTH(4), .CYCLES(`NNGEN_WEIGHT_READ_CYCLES + `NNGEN_DOT_PRODUCT_CYCLES(CHAIN))) flags (
      .clk_i(clk_i), .clear_i(reset_i), .data_i({valid_i, first_i, promote_i, last_i}),
      .data_o({add, restart, promote, last}));

  reg lane_mode_q;
  always @(posedge clk_i) begin
    finished_o  <= !reset_i && add && last;
    lane_mode_q <= lane_mode_i;
  end

  wire [8*LANES-1:0] skewed_a, skewed_b;
  genvar lane, slice, source;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_skew
      nngen_delay #(.WIDTH(16), .CYCLES(lane % CHAIN)) skew (
          .clk_i(clk_i), .clear_i(1'b0), .data_i({pixel_a_i[8*lane+:8], pixel_b_i[8*lane+:8]}),
          .data_o({skewed_a[8*lane+:8], skewed_b[8*lane+:8]}));
    end

    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      for (slice = 0; slice < SLICES; slice = slice + 1) begin : g_slice
        localparam [31:0] THIS = slice;
        wire [8*LANES-1:0] own_weights;
        wire [19:0] term_a, term_b;
        wire [37:0] sum_a, sum_b, picked;

        for (source = 0; source < LANES; source = source + 1) begin : g_weight
          assign own_weights[8*source+:8] = weights[8*((slice*LANES+source)*LANES+lane)+:8];
        end

        nngen_dot_product #(.DSP_KIND(DSP_KIND), .LANES(LANES), .CHAIN(CHAIN), .OWN_LANE(lane)) dot_product (
            .clk_i(clk_i), .lane_mode_i(lane_mode_q), .pixel_a_i(skewed_a), .pixel_b_i(skewed_b),
            .weights_i(own_weights), .sum_a_o(term_a), .sum_b_o(term_b));
        nngen_accumulator accumulate_a (
            .clk_i(clk_i), .add_i(add), .restart_i(restart), .promote_i(promote), .hold_i(finished_o),
            .term_i(term_a), .sum_o(sum_a));
        nngen_accumulator accumulate_b (
            .clk_i(clk_i), .add_i(add), .restart_i(restart), .promote_i(promote), .hold_i(finished_o),
            .term_i(term_b), .sum_o(sum_b));

        if (slice == 0) begin : g_first
          wire unused = &{1'b0, pick_slice_i, THIS};
          assign picked = pick_b_i ? sum_b : sum_a;
        end else begin : g_next
          assign picked = pick_slice_i != THIS[2:0] ? g_slice[slice-1].picked : pick_b_i ? sum_b : sum_a;
        end
      end

      always @(posedge clk_i) if (pick_i) sums_o[38*lane+:38] <= g_slice[SLICES-1].picked;
    end
  endgenerate

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(LANES % CHAIN == 0, "the lanes make whole chains")
    `NNGEN_ASSERT(OUTPUTS % LANES == 0 && SLICES >= 1, "the outputs make whole slices")
    `NNGEN_ASSERT(SLICES <= `NNGEN_MOST_SLICES, "pick_slice_i can name every slice")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!pick_i || {29'd0, pick_slice_i} < SLICES, "only slices that exist are picked")
  end
`endif
endmodule

`default_nettype wire
