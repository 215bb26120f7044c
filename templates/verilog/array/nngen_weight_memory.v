`default_nettype none
`include "nngen_assertions.vh"
`include "nngen_commands.vh"
`include "nngen_dsp_kinds.vh"

// The weight ring. A row holds LANES x OUTPUTS bytes, as cells of LANES outputs' weights for one input lane.
// Each lane of a DSP chain is read as late as it is needed, which skews the weights without registers.
// For lane mode one word fills a whole row, or a whole slice of one. The latency is lane 0's.
module nngen_weight_memory #(
    parameter DOUBLE_CLOCK = 0,
    parameter LANES        = 16,
    parameter OUTPUTS      = 16,
    parameter CHAIN        = 8,
    parameter ROW_BITS     = 10,
    parameter HAS_STACKS   = 1,
    parameter WEIGHT_BITS  = 8   // The fewest that a packed weight may have.
) (
    input  wire                       clk_i,
    input  wire                       write_i,
    input  wire [                3:0] write_target_i,
    input  wire [               19:0] write_word_i,
    input  wire [              127:0] write_data_i,
    input  wire [       ROW_BITS-1:0] row_i,
    output wire [8*LANES*OUTPUTS-1:0] weights_o        // Cell (slice, lane) at index slice * LANES + lane.
);
  localparam CELL_BITS = 8 * LANES;
  localparam ROW_WORDS = LANES * OUTPUTS / 16;
  localparam WORDS = 8 / WEIGHT_BITS;  // Written at once.
  localparam SLICES = OUTPUTS / LANES;
  localparam [31:0] WORD_MASK = ROW_WORDS - 1, SLICE_MASK = SLICES - 1;
  localparam STAGES = `NNGEN_SKEW(CHAIN, DOUBLE_CLOCK);

  reg [ROW_BITS*STAGES-1:0] rows_q;
  always @(posedge clk_i) rows_q <= {rows_q[ROW_BITS*(STAGES-1)-1:0], row_i};

  wire [128*WORDS-1:0] words;  // A cycle after the rest.
  wire [19:0] word_index;
  wire [3:0] target;
  wire [2:0] spread;
  wire writes;
  generate
    if (WORDS > 1) begin : g_packed
      nngen_weight_widener #(.WORDS(WORDS)) widener (
          .clk_i(clk_i), .valid_i(write_i), .target_i(write_target_i), .index_i(write_word_i), .word_i(write_data_i),
          .valid_o(writes), .target_o(target), .index_o(word_index), .spread_o(spread), .words_o(words));
    end else begin : g_bytes
      reg [127:0] word_q;
      always @(posedge clk_i) word_q <= write_data_i;
      assign {writes, target, word_index, spread, words} = {write_i, write_target_i, write_word_i, 3'd0, word_q};
    end
  endgenerate

  wire to_cells = target == `NNGEN_TO_WEIGHTS;
  wire to_slice = HAS_STACKS != 0 && target == `NNGEN_TO_SLICE_WEIGHTS;
  wire to_row = target == `NNGEN_TO_LANE_WEIGHTS;
  wire [19:0] compared = WORD_MASK[19:0] & ~{17'd0, spread};
  wire [ROW_BITS-1:0] write_row = to_row ? word_index[0+:ROW_BITS] :
                                  to_slice ? word_index[$clog2(SLICES)+:ROW_BITS] :
                                             word_index[$clog2(ROW_WORDS)+:ROW_BITS];

  genvar slice, index;
  generate
    for (slice = 0; slice < SLICES; slice = slice + 1) begin : g_slice
      wire [ROW_BITS-1:0] row;
      nngen_replica #(.WIDTH(ROW_BITS)) to_write (.clk_i(clk_i), .data_i(write_row), .data_o(row));
    end

    for (index = 0; index < OUTPUTS; index = index + 1) begin : g_cell
      localparam [31:0] WORD = index * LANES / 16, SLICE = index / LANES;
      (* ram_style = "block" *) reg [CELL_BITS-1:0] rows[0:(1<<ROW_BITS)-1];
      reg [CELL_BITS-1:0] read_q, read_q2;
      reg write_q;

      always @(posedge clk_i) begin
        read_q2 <= read_q;
        read_q  <= rows[rows_q[ROW_BITS*`NNGEN_SKEW(index%CHAIN, DOUBLE_CLOCK)+:ROW_BITS]];
        if (write_q) rows[g_slice[index/LANES].row] <= words[(CELL_BITS*index)%(128*WORDS)+:CELL_BITS];
        write_q <= writes && (to_row || (to_slice && (word_index & SLICE_MASK[19:0]) == SLICE[19:0]) ||
                              (to_cells && ((word_index ^ WORD[19:0]) & compared) == 0));
      end

      assign weights_o[CELL_BITS*index+:CELL_BITS] = read_q2;
    end
  endgenerate

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(STAGES >= 2, "a chain takes at least two cycles")
    `NNGEN_ASSERT(ROW_WORDS >= WORDS, "a row is at least the words that are written at once")
  end
`endif
endmodule

`default_nettype wire
