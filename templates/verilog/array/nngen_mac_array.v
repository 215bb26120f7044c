`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_dsp_kinds.vh"
`include "nngen_latencies.vh"
`include "nngen_limits.vh"

// The multiply-accumulate array with its weights: PIXELS x LANES x OUTPUTS products a cycle.
// In lane mode output k takes input lane k alone, which serves depthwise and element-wise work.
// Chain length, latency and the fast clock stay inside: the pixels follow their tap's row and flags as the weights do.
module nngen_mac_array #(
    parameter DSP_KIND     = 0,
    parameter DOUBLE_CLOCK = 0,
    parameter PIXELS       = 2,
    parameter LANES        = 16,
    parameter OUTPUTS      = 16,
    parameter ROW_BITS     = 10,
    parameter AXI_PORTS    = 1,   // Each fills the weights of its share of the slices.
    parameter EPILOGUES    = 1,   // The second takes the odd slice beside the one that is picked.
    parameter WEIGHT_BITS  = 8,
    parameter HAS_STACKS   = 1,
    parameter HAS_OFFSETS  = 1
) (
    input  wire                                   clk_i,
    input  wire                                   fast_clk_i,
    input  wire                                   reset_i,
    input  wire [                  AXI_PORTS-1:0] word_valid_i,
    input  wire [                4*AXI_PORTS-1:0] word_target_i,
    input  wire [               20*AXI_PORTS-1:0] word_index_i,
    input  wire [              128*AXI_PORTS-1:0] word_i,
    input  wire                                   lane_mode_i,
    input  wire                                   valid_i,
    input  wire                                   first_i,
    input  wire                                   promote_i,
    input  wire                                   last_i,
    input  wire [                   ROW_BITS-1:0] row_i,
    input  wire [             8*LANES*PIXELS-1:0] pixels_i,
    output reg                                    finished_o,     // From the next cycle on, sums can be picked.
    input  wire                                   pick_i,
    input  wire [                            1:0] pick_pixel_i,
    input  wire [                            2:0] pick_slice_i,
    output reg  [         38*LANES*EPILOGUES-1:0] sums_o,         // Two cycles after their pick, as are the next.
    output wire [`NNGEN_INPUT_SUM_BITS*LANES-1:0] input_sums_o
);
  localparam CHAIN = `NNGEN_CHAIN(DSP_KIND, LANES);
  localparam SLICES = OUTPUTS / LANES;
  localparam PORT_OUTPUTS = OUTPUTS / AXI_PORTS;
  localparam PICK_BITS = $clog2(SLICES * PIXELS);

  // The pump holds the pixels for a cycle, so the weights wait too.
  wire [ROW_BITS-1:0] row;
  wire [8*LANES*OUTPUTS-1:0] weights;
  nngen_delay #(.WIDTH(ROW_BITS), .CYCLES(DOUBLE_CLOCK)) with_pump (
      .clk_i(clk_i), .clear_i(1'b0), .data_i(row_i), .data_o(row));

  // A cycle ahead of the terms, since each output has a copy.
  wire adds, restarts, promotes, ends;
  nngen_delay #(
      .WIDTH(4), .CYCLES(`NNGEN_WEIGHT_READ_CYCLES + `NNGEN_DOT_PRODUCT_CYCLES(CHAIN, DOUBLE_CLOCK) - 1)
  ) flags (
      .clk_i(clk_i), .clear_i(reset_i), .data_i({valid_i, first_i, promote_i, last_i}),
      .data_o({adds, restarts, promotes, ends}));
  always @(posedge clk_i) finished_o <= !reset_i && adds && ends;

  wire [4:0] picked = PIXELS == 4 ? {pick_slice_i, pick_pixel_i} : {1'b0, pick_slice_i, pick_pixel_i[0]};
  wire unused = &{1'b0, picked};
  wire late;

  genvar port, pair, lane, slice, pixel;
  generate
    for (port = 0; port < AXI_PORTS; port = port + 1) begin : g_port
      nngen_weight_memory #(
          .DOUBLE_CLOCK(DOUBLE_CLOCK), .LANES(LANES), .OUTPUTS(PORT_OUTPUTS), .CHAIN(CHAIN), .ROW_BITS(ROW_BITS),
          .HAS_STACKS(HAS_STACKS), .WEIGHT_BITS(WEIGHT_BITS)
      ) weight_memory (
          .clk_i(clk_i), .write_i(word_valid_i[port]), .write_target_i(word_target_i[4*port+:4]),
          .write_word_i(word_index_i[20*port+:20]), .write_data_i(word_i[128*port+:128]), .row_i(row),
          .weights_o(weights[8*LANES*PORT_OUTPUTS*port+:8*LANES*PORT_OUTPUTS]));
    end

    if (HAS_OFFSETS != 0) begin : g_offsets
      nngen_input_sums #(
          .PIXELS(PIXELS), .LANES(LANES), .TERM_CYCLES(`NNGEN_DOT_PRODUCT_CYCLES(CHAIN, DOUBLE_CLOCK))
      ) input_sums (
          .clk_i(clk_i), .lane_mode_i(lane_mode_i), .pixels_i(pixels_i), .add_i(adds), .restart_i(restarts),
          .hold_i(finished_o), .pick_pixel_i(picked[$clog2(PIXELS)-1:0]), .sums_o(input_sums_o));
    end else begin : g_no_offsets
      assign input_sums_o = 0;
    end

    if (DOUBLE_CLOCK != 0) begin : g_phase
      nngen_clock_phase phase (.clk_i(clk_i), .fast_clk_i(fast_clk_i), .reset_i(reset_i), .late_o(late));
`ifndef SYNTHESIS
      reg was_late_q;
      always @(posedge fast_clk_i) was_late_q <= late;
      `NNGEN_AFTER_RESET begin
        `NNGEN_ASSERT(!valid_i || (late && !was_late_q), "CLK2X is twice CLK, with their rising edges aligned")
      end
`endif
    end else begin : g_no_phase
      assign late = 1'b0;
    end

    for (pair = 0; pair < PIXELS / 2; pair = pair + 1) begin : g_pair
      wire [32*OUTPUTS-1:0] terms_a, terms_b;
      wire unused_padding = &{1'b0, terms_a, terms_b};
      nngen_multipliers #(
          .DSP_KIND(DSP_KIND), .DOUBLE_CLOCK(DOUBLE_CLOCK), .LANES(LANES), .OUTPUTS(OUTPUTS)
      ) multipliers (
          .clk_i(clk_i), .fast_clk_i(fast_clk_i), .late_i(late), .lane_mode_i(lane_mode_i),
          .pixel_a_i(pixels_i[16*LANES*pair+:8*LANES]), .pixel_b_i(pixels_i[16*LANES*pair+8*LANES+:8*LANES]),
          .weights_i(weights), .terms_a_o(terms_a), .terms_b_o(terms_b));
    end

    for (lane = 0; lane < LANES; lane = lane + 1) begin : g_lane
      wire [37:0] sums[0:SLICES*PIXELS-1];
      wire [PICK_BITS-1:0] which;
      wire picks;
      nngen_replica #(.WIDTH(PICK_BITS + 1)) choice (
          .clk_i(clk_i), .data_i({pick_i, picked[PICK_BITS-1:0]}), .data_o({picks, which}));
      always @(posedge clk_i) if (picks) sums_o[38*lane+:38] <= sums[which];
      if (EPILOGUES == 2) begin : g_odd_slice
        localparam [31:0] ODD = PIXELS;
        always @(posedge clk_i) if (picks) sums_o[38*(LANES+lane)+:38] <= sums[which|ODD[PICK_BITS-1:0]];
      end

      for (slice = 0; slice < SLICES; slice = slice + 1) begin : g_slice
        localparam AT = 32 * (slice * LANES + lane);
        wire add, restart, promote, hold;
        nngen_replica #(.WIDTH(4)) controls (
            .clk_i(clk_i), .data_i({adds, restarts, promotes, finished_o}), .data_o({add, restart, promote, hold}));

        for (pixel = 0; pixel < PIXELS; pixel = pixel + 1) begin : g_pixel
          nngen_accumulator accumulator (
              .clk_i(clk_i), .add_i(add), .restart_i(restart), .promote_i(promote), .hold_i(hold),
              .term_i(pixel % 2 == 0 ? g_pair[pixel/2].terms_a[AT+:20] : g_pair[pixel/2].terms_b[AT+:20]),
              .sum_o(sums[slice*PIXELS+pixel]));
        end
      end
    end
  endgenerate

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(PIXELS == 2 || PIXELS == 4, "PIXELS is 2 or 4")
    `NNGEN_ASSERT(LANES % CHAIN == 0, "the lanes make whole chains")
    `NNGEN_ASSERT(OUTPUTS % LANES == 0 && SLICES >= 1, "the outputs make whole slices")
    `NNGEN_ASSERT(SLICES % AXI_PORTS == 0 && SLICES % EPILOGUES == 0, "ports and epilogues have equal shares of the slices")
    `NNGEN_ASSERT(SLICES <= `NNGEN_MOST_SLICES, "pick_slice_i can name every slice")
    `NNGEN_ASSERT(DOUBLE_CLOCK == 0 || (SLICES % 2 == 0 && DSP_KIND == `NNGEN_DSP48E2),
                  "the doubled clock has pairs of slices in a DSP48E2")
  end

  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!pick_i || {29'd0, pick_slice_i} < SLICES, "only slices that exist are picked")
  end
`endif
endmodule

`default_nettype wire
