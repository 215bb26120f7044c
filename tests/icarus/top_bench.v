// A generated top with a clock, the ID signals that cocotbext-axi wants, and a watch on every output.
// ports.vh lists the top's ports as `input_port(range, name) and `output_port(range, name).
`timescale 1ns / 1ns

`define input_port(range, name) reg range name;
`define output_port(range, name) \
  wire range name; \
  always @(name or RESETN) if (RESETN && ^name === 1'bx) $fatal(1, "%s is unknown: %b", `"name`", name);

module top_bench;
  `include "ports.vh"

  reg maxi_awid = 0, maxi_arid = 0, maxi_bid = 0, maxi_rid = 0;

  initial CLK = 0;
  always #5 CLK = !CLK;

  accelerator dut (.*);
endmodule
