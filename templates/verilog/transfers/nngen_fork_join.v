`default_nettype none
`include "nngen_assertions.vh"

// Gives each command to the first of two units, and a shared one to both. A command leaves once they have taken it, and
// is done, in its turn, once they have finished it. Each unit finishes its own in order.
module nngen_fork_join (
    input  wire       clk_i,
    input  wire       reset_i,
    input  wire       valid_i,
    output wire       ready_o,
    input  wire       shared_i,
    output reg  [1:0] valid_o,
    input  wire [1:0] ready_i,
    input  wire [1:0] finished_i,
    output reg        done_o
);
  localparam OPEN_BITS = 4;

  wire [1:0] none_finished, unused_available;
  wire has_room, has_oldest, oldest_shared;
  reg forked_q;

  wire forks = valid_i && !forked_q && has_room;
  wire joins = has_oldest && !none_finished[0] && !(oldest_shared && none_finished[1]);
  assign ready_o = forked_q && valid_o == 0;

  nngen_fifo #(.WIDTH(1), .DEPTH_BITS(OPEN_BITS)) open_commands (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(forks), .ready_o(has_room), .data_i(shared_i),
      .valid_o(has_oldest), .ready_i(joins), .data_o(oldest_shared));

  genvar unit;
  generate
    for (unit = 0; unit < 2; unit = unit + 1) begin : g_unit
      nngen_credit_counter #(.LIMIT_BITS(OPEN_BITS)) finished (
          .clk_i(clk_i), .reset_i(reset_i), .take_i(finished_i[unit]), .return_i(joins && (unit == 0 || oldest_shared)),
          .available_o(unused_available[unit]), .idle_o(none_finished[unit]));
    end
  endgenerate

  always @(posedge clk_i)
    if (reset_i) begin
      {forked_q, valid_o, done_o} <= 0;
    end else begin
      forked_q <= forks || (forked_q && !ready_o);
      valid_o <= forks ? {shared_i, 1'b1} : valid_o & ~ready_i;
      done_o <= joins;
    end

`ifndef SYNTHESIS
  `NNGEN_AFTER_RESET begin
    `NNGEN_ASSERT(!forked_q || valid_i, "a command stays until it leaves")
  end
`endif
endmodule

`default_nettype wire
