`default_nettype none

// One lane's last stage: adds or multiplies by a second tensor, and rounds to an output code.
module nngen_mixer #(
    parameter DSP_KIND = 0,
    parameter HAS_MIX  = 1
) (
    input  wire        clk_i,
    input  wire        enable_i,
    input  wire        add_i,
    input  wire        multiply_i,
    input  wire [15:0] operand_zero_i,
    input  wire [24:0] operand_multiplier_i,
    input  wire [ 4:0] shift_i,
    input  wire [15:0] zero_i,
    input  wire [15:0] low_i,
    input  wire [15:0] high_i,
    input  wire [15:0] value_i,
    input  wire [15:0] operand_i,
    output reg  [15:0] code_o
);
  reg [15:0] value_q, value_q2;
  reg [18:0] offset_q8;
  wire [47:0] mixed;
  wire [17:0] rounded;

  generate
    if (HAS_MIX != 0) begin : g_mix
      reg [17:0] operand_q;
      always @(posedge clk_i)
        if (enable_i)
          operand_q <= add_i || multiply_i ? {{2{operand_i[15]}}, operand_i} - {{2{operand_zero_i[15]}}, operand_zero_i} :
                                             18'd0;

      nngen_multiply_add #(.DSP_KIND(DSP_KIND)) mix (
          .clk_i(clk_i), .enable_i(enable_i), .a_i(multiply_i ? {{9{value_q[15]}}, value_q} : operand_multiplier_i),
          .b_i(operand_q), .c_i(multiply_i ? 48'd0 : {{17{value_q2[15]}}, value_q2, 15'd0}), .sum_o(mixed));
    end else begin : g_pass
      reg [15:0] value_q3, value_q4;
      wire unused = &{1'b0, add_i, multiply_i, operand_zero_i, operand_multiplier_i, operand_i};
      always @(posedge clk_i) if (enable_i) {value_q4, value_q3} <= {value_q3, value_q2};
      assign mixed = {{17{value_q4[15]}}, value_q4, 15'd0};
    end
  endgenerate

  wire unused_top = &{1'b0, mixed[47:42]};
  nngen_round_shift #(.IN_BITS(42), .SHIFT_BITS(5), .OUT_BITS(18)) round (
      .clk_i(clk_i), .enable_i(enable_i), .value_i(mixed[41:0]), .shift_i(shift_i), .value_o(rounded));

  wire [19:0] above_low = {offset_q8[18], offset_q8} - {{4{low_i[15]}}, low_i};
  wire [19:0] below_high = {{4{high_i[15]}}, high_i} - {offset_q8[18], offset_q8};
  wire unused_margins = &{1'b0, above_low, below_high};

  always @(posedge clk_i)
    if (enable_i) begin
      code_o <= above_low[19] ? low_i : below_high[19] ? high_i : offset_q8[15:0];
      offset_q8 <= {rounded[17], rounded} + {{3{zero_i[15]}}, zero_i};
      value_q2 <= value_q;
      value_q <= value_i;
    end
endmodule

`default_nettype wire
