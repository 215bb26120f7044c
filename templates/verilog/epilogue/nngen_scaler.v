`default_nettype none
`include "nngen_limits.vh"

// One lane's first stage: joins the two bytes of a 16-bit input, adds the bias or an earlier partial sum, and
// scales to 16 bits.
module nngen_scaler #(
    parameter DSP_KIND     = 0,
    parameter PARTIAL_BITS = 6
) (
    input  wire                    clk_i,
    input  wire                    enable_i,         // High while anything is in the pipeline.
    input  wire                    write_channel_i,
    input  wire [             5:0] write_entry_i,
    input  wire [            63:0] write_data_i,
    input  wire                    read_partial_i,
    input  wire                    short_bias_i,
    input  wire [            37:0] sum_i,
    input  wire                    low_bytes_i,
    input  wire [             5:0] channel_entry_i,
    input  wire [PARTIAL_BITS-1:0] partial_entry_i,
    input  wire                    keep_partial_i,   // Two cycles after the sum, like kept_entry_i.
    input  wire [PARTIAL_BITS-1:0] kept_entry_i,
    output wire [            15:0] scaled_o
);
  (* ram_style = "distributed" *) reg [63:0] channels[0:`NNGEN_CHANNEL_ENTRIES-1];
  (* ram_style = "distributed" *) reg [44:0] partials[0:(1<<PARTIAL_BITS)-1];
  reg [44:0] sum_q, start_q, total_q2;
  reg [20:0] high_q3, high_q4;
  reg [17:0] multiplier_q, multiplier_q2, multiplier_q3, multiplier_q4;
  reg [23:0] low_product_q6, low_product_q7;
  reg [5:0] shift_q, shift_q2, shift_q3, shift_q4, shift_q5, shift_q6, shift_q7;
  wire [47:0] low_product, high_product;

  localparam BIAS_BITS = `NNGEN_BIAS_BITS, SHORT_BITS = `NNGEN_SHORT_BIAS_BITS;
  wire [BIAS_BITS-1:0] stored;
  wire [`NNGEN_MULTIPLIER_BITS-1:0] multiplier;
  wire [5:0] shift;
  assign {shift, multiplier, stored} = channels[channel_entry_i];
  wire [44:0] bias = short_bias_i ? {{45 - SHORT_BITS{stored[SHORT_BITS-1]}}, stored[SHORT_BITS-1:0]} :
                                    {{45 - BIAS_BITS{stored[BIAS_BITS-1]}}, stored};

  wire signed [44:0] sum = {{7{sum_i[37]}}, sum_i};
  wire signed [44:0] high_bytes = low_bytes_i ? {sum_q[36:0], 8'd0} : 45'd0;

  always @(posedge clk_i) begin
    if (write_channel_i) channels[write_entry_i] <= write_data_i;
    if (keep_partial_i) partials[kept_entry_i] <= total_q2;
  end

  always @(posedge clk_i)
    if (enable_i) begin
      low_product_q7 <= low_product_q6;
      low_product_q6 <= low_product[23:0];
      high_q4 <= high_q3;
      high_q3 <= total_q2[44:24];
      multiplier_q4 <= multiplier_q3;
      multiplier_q3 <= multiplier_q2;
      multiplier_q2 <= multiplier_q;
      {shift_q7, shift_q6, shift_q5, shift_q4, shift_q3, shift_q2} <=
          {shift_q6, shift_q5, shift_q4, shift_q3, shift_q2, shift_q};
      total_q2 <= sum_q + start_q;
      sum_q <= sum + high_bytes;
      start_q <= read_partial_i ? partials[partial_entry_i] : bias;
      {shift_q, multiplier_q} <= {shift, multiplier};
    end

  nngen_multiply_add #(.DSP_KIND(DSP_KIND)) multiply_low (
      .clk_i(clk_i), .enable_i(enable_i), .a_i({1'b0, total_q2[23:0]}), .b_i(multiplier_q2), .c_i(48'd0),
      .sum_o(low_product));
  nngen_multiply_add #(.DSP_KIND(DSP_KIND)) multiply_high (
      .clk_i(clk_i), .enable_i(enable_i), .a_i({{4{high_q4[20]}}, high_q4}), .b_i(multiplier_q4),
      .c_i({{24{low_product[47]}}, low_product[47:24]}), .sum_o(high_product));
  wire unused = &{1'b0, high_product[47:39]};

  nngen_round_shift #(.IN_BITS(63), .SHIFT_BITS(6), .OUT_BITS(16)) round (
      .clk_i(clk_i), .enable_i(enable_i), .value_i({high_product[38:0], low_product_q7}), .shift_i(shift_q7),
      .value_o(scaled_o));
endmodule

`default_nettype wire
