`default_nettype none
`include "nngen_dsp_kinds.vh"

// One DSP slice: sum_o = (a + d) b + addend, with every pipeline register in use.
//
//   CHAINED = 1: latency 4. The addend is the cascade input, which joins in the last cycle.
//   CHAINED = 0: latency 3, d is ignored. The addend is c_i, taken one cycle after a and b.
//
// Synthesis gets the vendor's slice that DSP_KIND names; simulation and the inferred kind get its twin.
module nngen_dsp #(
    parameter DSP_KIND = 0,
    parameter CHAINED  = 0,
    parameter FIRST    = 1   // Of a chain: it has no cascade input.
) (
    input  wire        clk_i,
    input  wire        mute_i,     // Holds the product at zero.
    input  wire        take_i,     // Enables every register, or if chained those of a and d.
    input  wire        pass_i,     // Enables the register of a + d.
    input  wire [26:0] a_i,        // Within 25 bits for a DSP48E1, like d_i.
    input  wire [26:0] d_i,
    input  wire [17:0] b_i,
    input  wire [47:0] c_i,
    input  wire [47:0] cascade_i,
    output wire [47:0] cascade_o,
    output wire [47:0] sum_o
);
`ifdef SYNTHESIS
  localparam KIND = DSP_KIND;
`else
  localparam KIND = `NNGEN_INFERRED + 0 * DSP_KIND;
`endif

  generate
    if (KIND == `NNGEN_INFERRED && CHAINED != 0) begin : g_chained_twin
      wire [26:0] a_q;
      wire [17:0] b_q;
      reg signed [26:0] a_q2;
      reg signed [17:0] b_q2;
      reg signed [47:0] sum_q;
      wire [47:0] product;
      wire unused = &{1'b0, c_i};
      // Many slices take the same pixel, and each needs its last register beside its own multiplier.
      nngen_replica #(.WIDTH(27)) own_a (.clk_i(clk_i), .data_i(take_i ? a_i + d_i : a_q), .data_o(a_q));
      nngen_replica #(.WIDTH(18)) own_b (.clk_i(clk_i), .data_i(b_i), .data_o(b_q));
      nngen_product multiply (
          .clk_i(clk_i), .enable_i(1'b1), .mute_i(mute_i), .a_i(a_q2), .b_i(b_q2), .product_o(product));
      always @(posedge clk_i) begin
        sum_q <= FIRST != 0 ? product : product + cascade_i;
        if (pass_i) a_q2 <= a_q;
        b_q2 <= b_q;
      end
      assign {sum_o, cascade_o} = {sum_q, sum_q};
    end else if (KIND == `NNGEN_INFERRED) begin : g_twin
      reg signed [26:0] a_q;
      reg signed [17:0] b_q;
      reg signed [47:0] c_q, sum_q;
      wire [47:0] product;
      wire unused = &{1'b0, pass_i, d_i, cascade_i};
      nngen_product multiply (
          .clk_i(clk_i), .enable_i(take_i), .mute_i(mute_i), .a_i(a_q), .b_i(b_q), .product_o(product));
      always @(posedge clk_i)
        if (take_i) begin
          sum_q <= product + c_q;
          a_q <= a_i;
          b_q <= b_i;
          c_q <= c_i;
        end
      assign {sum_o, cascade_o} = {sum_q, sum_q};
    end
`ifdef SYNTHESIS
    // OPMODE picks the product for X and Y, and for Z the C port, nothing, or the cascade.
    localparam [6:0] OPMODE = {CHAINED == 0 ? 3'b011 : FIRST != 0 ? 3'b000 : 3'b001, 4'b0101};
    localparam [4:0] INMODE = CHAINED != 0 ? 5'b00100 : 5'b00000;
    localparam B_REGISTERS = CHAINED != 0 ? 2 : 1;
    wire runs = CHAINED != 0 || take_i;

    // The multiplier does not read the top bits of A, so the sign need not drive them.
    if (KIND == `NNGEN_DSP48E1) begin : g_dsp48e1
      DSP48E1 #(
          .USE_DPORT(CHAINED != 0 ? "TRUE" : "FALSE"), .AREG(1), .ACASCREG(1), .DREG(1), .ADREG(1),
          .BREG(B_REGISTERS), .BCASCREG(B_REGISTERS), .CREG(1), .MREG(1), .PREG(1),
          .INMODEREG(0), .OPMODEREG(0), .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0)
      ) slice (
          .CLK(clk_i), .A({5'd0, a_i[24:0]}), .D(d_i[24:0]), .B(b_i), .C(c_i), .P(sum_o),
          .PCIN(cascade_i), .PCOUT(cascade_o), .ACIN(30'd0), .BCIN(18'd0), .CARRYCASCIN(1'b0), .MULTSIGNIN(1'b0),
          .INMODE(INMODE), .OPMODE(OPMODE), .ALUMODE(4'd0), .CARRYIN(1'b0), .CARRYINSEL(3'd0),
          .CEA1(1'b1), .CEA2(take_i), .CEB1(1'b1), .CEB2(runs), .CEC(runs), .CED(take_i), .CEAD(pass_i), .CEM(runs),
          .CEP(runs), .CEINMODE(1'b0), .CECTRL(1'b0), .CEALUMODE(1'b0), .CECARRYIN(1'b0),
          .RSTM(mute_i), .RSTA(1'b0), .RSTB(1'b0), .RSTC(1'b0), .RSTD(1'b0), .RSTP(1'b0),
          .RSTINMODE(1'b0), .RSTCTRL(1'b0), .RSTALUMODE(1'b0), .RSTALLCARRYIN(1'b0));
    end
    if (KIND == `NNGEN_DSP48E2) begin : g_dsp48e2
      DSP48E2 #(
          .AMULTSEL(CHAINED != 0 ? "AD" : "A"), .AREG(1), .ACASCREG(1), .DREG(1), .ADREG(1),
          .BREG(B_REGISTERS), .BCASCREG(B_REGISTERS), .CREG(1), .MREG(1), .PREG(1),
          .INMODEREG(0), .OPMODEREG(0), .ALUMODEREG(0), .CARRYINREG(0), .CARRYINSELREG(0)
      ) slice (
          .CLK(clk_i), .A({3'd0, a_i}), .D(d_i), .B(b_i), .C(c_i), .P(sum_o),
          .PCIN(cascade_i), .PCOUT(cascade_o), .ACIN(30'd0), .BCIN(18'd0), .CARRYCASCIN(1'b0), .MULTSIGNIN(1'b0),
          .INMODE(INMODE), .OPMODE({2'b00, OPMODE}), .ALUMODE(4'd0), .CARRYIN(1'b0), .CARRYINSEL(3'd0),
          .CEA1(1'b1), .CEA2(take_i), .CEB1(1'b1), .CEB2(runs), .CEC(runs), .CED(take_i), .CEAD(pass_i), .CEM(runs),
          .CEP(runs), .CEINMODE(1'b0), .CECTRL(1'b0), .CEALUMODE(1'b0), .CECARRYIN(1'b0),
          .RSTM(mute_i), .RSTA(1'b0), .RSTB(1'b0), .RSTC(1'b0), .RSTD(1'b0), .RSTP(1'b0),
          .RSTINMODE(1'b0), .RSTCTRL(1'b0), .RSTALUMODE(1'b0), .RSTALLCARRYIN(1'b0));
    end
`endif
  endgenerate
endmodule

`default_nettype wire
