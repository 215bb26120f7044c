`default_nettype none
`include "nngen_dsp_kinds.vh"

// The dot products of two pixels with every output's weights. On the doubled clock they take half the DSPs.
// The pixels' lanes come together; the weights come skewed as the weight memory gives them.
module nngen_multipliers #(
    parameter DSP_KIND     = 0,
    parameter DOUBLE_CLOCK = 0,
    parameter LANES        = 16,
    parameter OUTPUTS      = 16
) (
    input  wire                       clk_i,
    input  wire                       fast_clk_i,
    input  wire                       late_i,       // On the fast clock: high in the second half of a slow cycle.
    input  wire                       lane_mode_i,
    input  wire [        8*LANES-1:0] pixel_a_i,
    input  wire [        8*LANES-1:0] pixel_b_i,
    input  wire [8*LANES*OUTPUTS-1:0] weights_i,    // Cell (slice, lane) at index slice * LANES + lane.
    output wire [     32*OUTPUTS-1:0] terms_a_o,    // Each has 20 bits, in a word of its own to suit simulators.
    output wire [     32*OUTPUTS-1:0] terms_b_o
);
  localparam CHAIN = `NNGEN_CHAIN(DSP_KIND, LANES);
  localparam SLICES = OUTPUTS / LANES;
  localparam PUMP_LANES = LANES < 8 ? LANES : 8;  // The outputs of so many lanes share a copy of the pixels.
  localparam [LANES-1:0] LANE_0 = 1;

  wire [8*LANES-1:0] skewed_a, skewed_b;
  genvar lane, slice, source, first, index;
  generate
    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_skew
      nngen_delay #(.WIDTH(16), .CYCLES(`NNGEN_SKEW(lane % CHAIN, DOUBLE_CLOCK))) skew (
          .clk_i(clk_i), .clear_i(1'b0), .data_i({pixel_a_i[8*lane+:8], pixel_b_i[8*lane+:8]}),
          .data_o({skewed_a[8*lane+:8], skewed_b[8*lane+:8]}));
    end

    for (index = 0; index < OUTPUTS; index = index + 1) begin : g_output
      wire [8*LANES-1:0] weights;
      for (source = 0; source < LANES; source = source + 1) begin : g_weight
        assign weights[8*source+:8] = weights_i[8*((index-index%LANES+source)*LANES+index%LANES)+:8];
      end
      assign {terms_a_o[32*index+20+:12], terms_b_o[32*index+20+:12]} = 24'd0;
    end

    if (DOUBLE_CLOCK == 0) begin : g_one_clock
      wire unused = &{1'b0, fast_clk_i, late_i};
      wire [32*LANES-1:0] pairs;
      nngen_pixel_pairs #(.DSP_KIND(DSP_KIND), .LANES(LANES)) pairing (
          .pixel_a_i(skewed_a), .pixel_b_i(skewed_b), .pairs_o(pairs));

      wire [SLICES-1:0] lane_modes;
      for (slice = 0; slice < SLICES; slice = slice + 1) begin : g_slice
        nngen_replica mode (.clk_i(clk_i), .data_i(lane_mode_i), .data_o(lane_modes[slice]));
      end

      for (index = 0; index < OUTPUTS; index = index + 1) begin : g_column
        nngen_dot_product #(.DSP_KIND(DSP_KIND), .LANES(LANES), .CHAIN(CHAIN)) dot_product (
            .clk_i(clk_i), .lane_mode_i(lane_modes[index/LANES]), .own_lane_i(LANE_0 << index % LANES), .pairs_i(pairs),
            .weights_i(g_output[index].weights), .sum_a_o(terms_a_o[32*index+:20]), .sum_b_o(terms_b_o[32*index+:20]));
      end
    end else begin : g_two_clocks
      reg lane_mode_q;
      always @(posedge clk_i) lane_mode_q <= lane_mode_i;

      for (slice = 0; slice < SLICES; slice = slice + 2) begin : g_slices
        for (first = 0; first < LANES; first = first + PUMP_LANES) begin : g_block
          wire [8*LANES-1:0] turns;
          wire early;
          nngen_replica first_half (.clk_i(fast_clk_i), .data_i(late_i), .data_o(early));
          nngen_pixel_pump #(.LANES(LANES)) pump (
              .clk_i(clk_i), .fast_clk_i(fast_clk_i), .early_i(early), .pixel_a_i(skewed_a), .pixel_b_i(skewed_b),
              .turns_o(turns));

          for (lane = first; lane < first + PUMP_LANES; lane = lane + 1) begin : g_column
            localparam ONE = slice * LANES + lane, OTHER = ONE + LANES;
            nngen_pumped_dot_product #(.LANES(LANES), .CHAIN(CHAIN)) dot_product (
                .clk_i(clk_i), .fast_clk_i(fast_clk_i), .early_i(early), .lane_mode_i(lane_mode_q), .turns_i(turns),
                .own_lane_i(LANE_0 << lane), .weights_i({g_output[OTHER].weights, g_output[ONE].weights}),
                .sums_o({terms_b_o[32*OTHER+:20], terms_a_o[32*OTHER+:20], terms_b_o[32*ONE+:20], terms_a_o[32*ONE+:20]}));
          end
        end
      end
    end
  endgenerate
endmodule

`default_nettype wire
