// Yosys knows no delays for the DSP48E2, and would leave its paths out. For timing, a DSP48E1 stands in.
module DSP48E2 (
    input CLK, CEA1, CEA2, CEB1, CEB2, CEC, CED, CEAD, CEM, CEP, CEINMODE, CECTRL, CEALUMODE, CECARRYIN,
    input RSTM, RSTA, RSTB, RSTC, RSTD, RSTP, RSTINMODE, RSTCTRL, RSTALUMODE, RSTALLCARRYIN,
    input CARRYCASCIN, MULTSIGNIN, CARRYIN,
    input [2:0] CARRYINSEL,
    input [3:0] ALUMODE,
    input [4:0] INMODE,
    input [8:0] OPMODE,
    input [17:0] B, BCIN,
    input [26:0] D,
    input [29:0] A, ACIN,
    input [47:0] C, PCIN,
    output [47:0] P, PCOUT
);
  parameter AMULTSEL = "A";
  parameter AREG = 1, ACASCREG = 1, DREG = 1, ADREG = 1, BREG = 1, BCASCREG = 1, CREG = 1, MREG = 1, PREG = 1;
  parameter INMODEREG = 0, OPMODEREG = 0, ALUMODEREG = 0, CARRYINREG = 0, CARRYINSELREG = 0;

  DSP48E1 #(
      .USE_DPORT(AMULTSEL == "AD" ? "TRUE" : "FALSE"), .AREG(AREG), .DREG(DREG), .ADREG(ADREG), .BREG(BREG),
      .CREG(CREG), .MREG(MREG), .PREG(PREG)
  ) _TECHMAP_REPLACE_ (
      .CLK(CLK), .CEA2(CEA2), .CED(CED), .CEAD(CEAD), .RSTM(RSTM), .A(A), .B(B), .C(C), .D(D[24:0]), .PCIN(PCIN),
      .P(P), .PCOUT(PCOUT));
endmodule
