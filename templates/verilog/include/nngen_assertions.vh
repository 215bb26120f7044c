// Assertions in Verilog-2005, for use where SYNTHESIS is not defined. An unknown condition passes.
`ifdef __ICARUS__
`define NNGEN_STOP $finish_and_return(1)
`else
`define NNGEN_STOP $stop
`endif
`define NNGEN_ASSERT(holds, assumption) \
  if (!(holds)) begin $display("FAIL: %m assumes that %0s", assumption); `NNGEN_STOP; end

// Heads a statement that runs in each cycle out of reset. Before the first reset, registers hold anything.
`define NNGEN_AFTER_RESET \
  reg was_reset_q = 1'b0; always @(posedge clk_i) if (reset_i) was_reset_q <= 1'b1; else if (was_reset_q)
