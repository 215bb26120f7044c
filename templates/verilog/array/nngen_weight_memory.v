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
    parameter HAS_STACKS   = 1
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
  localparam SLICES = OUTPUTS / LANES;
  localparam [31:0] WORD_MASK = ROW_WORDS - 1, SLICE_MASK = SLICES - 1;
  localparam STAGES = `NNGEN_SKEW(CHAIN, DOUBLE_CLOCK);

  reg [ROW_BITS*STAGES-1:0] rows_q;
  reg [127:0] write_data_q;

  always @(posedge clk_i) begin
    rows_q <= {rows_q[ROW_BITS*(STAGES-1)-1:0], row_i};
    write_data_q <= write_data_i;
  end

  wire to_cells = write_target_i == `NNGEN_TO_WEIGHTS;
  wire to_slice = HAS_STACKS != 0 && write_target_i == `NNGEN_TO_SLICE_WEIGHTS;
  wire to_row = write_target_i == `NNGEN_TO_LANE_WEIGHTS;
  wire [ROW_BITS-1:0] write_row = to_row ? write_word_i[0+:ROW_BITS] :
                                  to_slice ? write_word_i[$clog2(SLICES)+:ROW_BITS] :
                                             write_word_i[$clog2(ROW_WORDS)+:ROW_BITS];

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
        if (write_q) rows[g_slice[index/LANES].row] <= write_data_q[(CELL_BITS*index)%128+:CELL_BITS];
        write_q <= write_i && (to_row || (to_slice && (write_word_i & SLICE_MASK[19:0]) == SLICE[19:0]) ||
                               (to_cells && (write_word_i & WORD_MASK[19:0]) == WORD[19:0]));
      end

      assign weights_o[CELL_BITS*index+:CELL_BITS] = read_q2;
    end
  endgenerate

`ifndef SYNTHESIS
  initial begin
    `NNGEN_ASSERT(STAGES >= 2, "a chain takes at least two cycles")
    `NNGEN_ASSERT(LANES * OUTPUTS >= 16, "a row is at least one word")
  end
`endif
endmodule

`default_nettype wire
