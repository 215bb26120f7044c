`default_nettype none

// One activation bank, whose two ports each reach sixteen consecutive bytes at any alignment: from a block RAM for each
// byte column, or from UltraRAMs for the even words and for the odd ones. Read data comes two cycles after the request.
// UltraRAMs can also move a pair of whole words at once, since one is even and the other odd.
module nngen_bank #(
    parameter WORD_BITS = 11,
    parameter IN_URAM   = 0
) (
    input  wire                 clk_i,
    input  wire                 a_enable_i,
    input  wire [WORD_BITS-1:0] a_word_i,
    input  wire [WORD_BITS-1:0] a_next_word_i,
    input  wire [         15:0] a_wraps_i,      // These columns take the next word.
    input  wire [         15:0] a_writes_i,
    input  wire [        127:0] a_data_i,
    output wire [        127:0] a_data_o,
    output wire [        255:0] a_pair_o,       // The even word, then the odd one.
    input  wire                 b_enable_i,
    input  wire [WORD_BITS-1:0] b_word_i,
    input  wire [WORD_BITS-1:0] b_next_word_i,
    input  wire [         15:0] b_wraps_i,
    input  wire [         15:0] b_writes_i,
    input  wire                 b_pair_i,       // Writes the next word too.
    input  wire [        127:0] b_data_i,
    input  wire [        127:0] b_odd_data_i,   // For an odd word of UltraRAM.
    output wire [        127:0] b_data_o
);
  /* verilator no_inline_module */
  reg a_enable_q, b_enable_q;
  always @(posedge clk_i) {a_enable_q, b_enable_q} <= {a_enable_i, b_enable_i};

  genvar column, odd;
  generate
    if (IN_URAM != 0) begin : g_uram
      // Which columns lie in an odd word.
      wire [15:0] a_odd = a_wraps_i ^ {16{a_word_i[0]}};
      wire [15:0] b_odd = b_wraps_i ^ {16{b_word_i[0]}};
      wire unused = &{1'b0, a_next_word_i[0], b_next_word_i[0]};
      reg [15:0] a_odd_q, a_odd_q2, b_odd_q, b_odd_q2;
      always @(posedge clk_i) begin
        {a_odd_q2, b_odd_q2} <= {a_odd_q, b_odd_q};
        {a_odd_q, b_odd_q} <= {a_odd, b_odd};
      end

      for (odd = 0; odd < 2; odd = odd + 1) begin : g_parity
        wire [15:0] a_writes = a_writes_i & (odd == 1 ? a_odd : ~a_odd);
        wire [15:0] b_writes = b_writes_i & (odd == 1 ? b_odd : ~b_odd) | {16{b_pair_i && b_word_i[0] != odd[0]}};
        wire [127:0] b_data = odd == 1 ? b_odd_data_i : b_data_i;
        wire [127:0] a_read, b_read;
        for (column = 0; column < 16; column = column + 8) begin : g_half
          nngen_uram #(.ROW_BITS(WORD_BITS - 1)) bytes (
              .clk_i(clk_i),
              .a_enable_i(a_enable_i), .a_row_i(odd == 1 ? a_word_i[WORD_BITS-1:1] : a_next_word_i[WORD_BITS-1:1]),
              .a_writes_i(a_writes[column+:8]), .a_data_i(a_data_i[8*column+:64]), .a_deliver_i(a_enable_q),
              .a_data_o(a_read[8*column+:64]),
              .b_enable_i(b_enable_i), .b_row_i(odd == 1 ? b_word_i[WORD_BITS-1:1] : b_next_word_i[WORD_BITS-1:1]),
              .b_writes_i(b_writes[column+:8]), .b_data_i(b_data[8*column+:64]), .b_deliver_i(b_enable_q),
              .b_data_o(b_read[8*column+:64]));
        end
      end

      for (column = 0; column < 16; column = column + 1) begin : g_column
        assign a_data_o[8*column+:8] = a_odd_q2[column] ? g_parity[1].a_read[8*column+:8] : g_parity[0].a_read[8*column+:8];
        assign b_data_o[8*column+:8] = b_odd_q2[column] ? g_parity[1].b_read[8*column+:8] : g_parity[0].b_read[8*column+:8];
      end
      assign a_pair_o = {g_parity[1].a_read, g_parity[0].a_read};
    end else begin : g_block_ram
      wire unused = &{1'b0, b_pair_i, b_odd_data_i};
      assign a_pair_o = 0;
      reg [127:0] a_read_q, a_read_q2, b_read_q, b_read_q2;

`ifdef SYNTHESIS
      for (column = 0; column < 16; column = column + 1) begin : g_column
        (* ram_style = "block" *) reg [7:0] bytes[0:(1<<WORD_BITS)-1];

        always @(posedge clk_i)
          if (a_enable_i) begin
            if (a_writes_i[column]) bytes[a_wraps_i[column]?a_next_word_i : a_word_i] <= a_data_i[8*column+:8];
            a_read_q[8*column+:8] <= bytes[a_wraps_i[column]?a_next_word_i : a_word_i];
          end

        always @(posedge clk_i)
          if (b_enable_i) begin
            if (b_writes_i[column]) bytes[b_wraps_i[column]?b_next_word_i : b_word_i] <= b_data_i[8*column+:8];
            b_read_q[8*column+:8] <= bytes[b_wraps_i[column]?b_next_word_i : b_word_i];
          end
      end
`else
      // Proved equal to the above. In one process the writes need not wait, so an idle bank costs a simulator nothing.
      always @(posedge clk_i) begin : twin
        reg [7:0] bytes[0:(16<<WORD_BITS)-1];
        reg [4:0] at;
        if (a_enable_i)
          for (at = 0; at < 16; at = at + 1)
            a_read_q[8*at+:8] <= bytes[{a_wraps_i[at[3:0]] ? a_next_word_i : a_word_i, at[3:0]}];
        if (b_enable_i)
          for (at = 0; at < 16; at = at + 1)
            b_read_q[8*at+:8] <= bytes[{b_wraps_i[at[3:0]] ? b_next_word_i : b_word_i, at[3:0]}];
        if (a_enable_i && a_writes_i != 0)
          for (at = 0; at < 16; at = at + 1)
            if (a_writes_i[at[3:0]]) bytes[{a_wraps_i[at[3:0]] ? a_next_word_i : a_word_i, at[3:0]}] = a_data_i[8*at+:8];
        if (b_enable_i && b_writes_i != 0)
          for (at = 0; at < 16; at = at + 1)
            if (b_writes_i[at[3:0]]) bytes[{b_wraps_i[at[3:0]] ? b_next_word_i : b_word_i, at[3:0]}] = b_data_i[8*at+:8];
      end
`endif

      always @(posedge clk_i) begin
        if (a_enable_q) a_read_q2 <= a_read_q;
        if (b_enable_q) b_read_q2 <= b_read_q;
      end
      assign a_data_o = a_read_q2;
      assign b_data_o = b_read_q2;
    end
  endgenerate
endmodule

`default_nettype wire
