`default_nettype none
`include "nngen_commands.vh"

// Takes the store commands that are calls to the host. A call shows its opcode until the host resumes, and only then
// counts as complete, so that the loads which wait for it read what the host wrote. An abort ends it unanswered.
module nngen_host_call (
    input  wire                                 clk_i,
    input  wire                                 reset_i,
    input  wire                                 abort_i,
    input  wire                                 valid_i,
    input  wire [128*`NNGEN_TRANSFER_WORDS-1:0] command_i,  // In place a cycle before valid_i.
    input  wire                                 resume_i,
    output reg                                  is_call_o,
    output reg                                  begins_o,
    output reg                                  waiting_o,
    output wire [                         31:0] opcode_o,
    output wire                                 done_o
);
  // The command's layout. The compiler reads this line: it is its only definition.
  wire [31:0] host_opcode = command_i[320+:32];

  wire unused = &{1'b0, command_i};
  wire may_wait = !reset_i && !abort_i && valid_i && is_call_o;

  always @(posedge clk_i) begin
    is_call_o <= host_opcode != 0;
    begins_o  <= may_wait && !waiting_o;
    waiting_o <= may_wait && !done_o;
  end

  assign opcode_o = waiting_o ? host_opcode : 32'd0;
  assign done_o   = waiting_o && resume_i;
endmodule

`default_nettype wire
