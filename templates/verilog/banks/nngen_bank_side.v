`default_nettype none
`include "nngen_assertions.vh"

// Steers a reader, a writer and a tap to one port of every bank. The writer's bytes are already in column order.
// Addresses follow the claims alone, in the order of their rights, so that the late grants drive only the enables.
module nngen_bank_side #(
    parameter BANKS        = 4,
    parameter BANK_BITS    = 2,
    parameter WORD_BITS    = 11,
    parameter WRITER_FIRST = 1
) (
    input  wire                           clk_i,
    input  wire [              BANKS-1:0] tap_claim_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] tap_address_i,
    input  wire [              BANKS-1:0] read_claim_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] read_address_i,
    input  wire [              BANKS-1:0] write_claim_i,
    input  wire [BANK_BITS+WORD_BITS+3:0] write_address_i,
    input  wire [                   15:0] write_mask_i,
    input  wire [                  127:0] write_data_i,
    input  wire                           tap_grant_i,
    input  wire                           read_grant_i,
    input  wire                           write_grant_i,
    output reg  [              BANKS-1:0] enable_o,
    output wire [    BANKS*WORD_BITS-1:0] word_o,
    output wire [    BANKS*WORD_BITS-1:0] next_word_o,
    output wire [           BANKS*16-1:0] wraps_o,
    output wire [           BANKS*16-1:0] writes_o,
    output reg  [                  127:0] data_o
);
  localparam PORT_BITS = 2 * WORD_BITS + 16;

  function [15:0] wraps_of(input [3:0] first_column);
    wraps_of = ~(16'hffff << first_column);
  endfunction

  function [PORT_BITS-1:0] port_of(input [WORD_BITS+3:0] address);
    port_of = {address[4+:WORD_BITS], address[4+:WORD_BITS] + 1'b1, wraps_of(address[3:0])};
  endfunction

  wire [PORT_BITS-1:0] tap_port = port_of(tap_address_i[WORD_BITS+3:0]);
  wire [PORT_BITS-1:0] read_port = port_of(read_address_i[WORD_BITS+3:0]);
  wire [PORT_BITS-1:0] write_port = port_of(write_address_i[WORD_BITS+3:0]);
  wire unused = &{1'b0, tap_address_i[4+WORD_BITS+:BANK_BITS], read_address_i[4+WORD_BITS+:BANK_BITS]};

  // A write in a bank's last word puts its wrapped columns into the next bank.
  wire [15:0] spilled = &write_address_i[4+:WORD_BITS] ? wraps_of(write_address_i[3:0]) : 16'd0;

  wire [BANKS-1:0] writes = write_claim_i & {BANKS{write_grant_i}};
  wire [BANKS-1:0] to_writer = WRITER_FIRST != 0 ? write_claim_i : write_claim_i & ~read_claim_i;

  always @(posedge clk_i) begin
    enable_o <= writes | (read_claim_i & {BANKS{read_grant_i}}) | (tap_claim_i & {BANKS{tap_grant_i}});
    data_o   <= write_data_i;
  end

  genvar bank;
  generate
    for (bank = 0; bank < BANKS; bank = bank + 1) begin : g_bank
      localparam [31:0] THIS = bank;
      wire starts_here = write_address_i[4+WORD_BITS+:BANK_BITS] == THIS[BANK_BITS-1:0];
      reg [PORT_BITS-1:0] port_q;
      reg [15:0] writes_q;

      always @(posedge clk_i) begin
        port_q   <= to_writer[bank] ? write_port : read_claim_i[bank] ? read_port : tap_port;
        writes_q <= writes[bank] ? write_mask_i & (starts_here ? ~spilled : spilled) : 16'd0;
      end

      assign {word_o[WORD_BITS*bank+:WORD_BITS], next_word_o[WORD_BITS*bank+:WORD_BITS], wraps_o[16*bank+:16]} = port_q;
      assign writes_o[16*bank+:16] = writes_q;
    end
  endgenerate

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    `NNGEN_ASSERT((read_claim_i & write_claim_i) == 0 || !(WRITER_FIRST != 0 ? read_grant_i : write_grant_i),
                  "no bank is granted to both the reader and the writer")
    `NNGEN_ASSERT(!tap_grant_i || (tap_claim_i & (read_claim_i | write_claim_i)) == 0,
                  "a tap is granted only banks that are free")
  end
`endif
endmodule

`default_nettype wire
