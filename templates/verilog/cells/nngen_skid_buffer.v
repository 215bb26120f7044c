`default_nettype none

// Registers both directions of a handshake and still passes one item a cycle.
module nngen_skid_buffer #(
    parameter WIDTH   = 8,
    parameter CLEARED = 0   // So many low bits of data_o are zero while it is not valid. The others have no reset.
) (
    input  wire             clk_i,
    input  wire             reset_i,
    input  wire             valid_i,
    output wire             ready_o,
    input  wire [WIDTH-1:0] data_i,
    output wire             valid_o,
    input  wire             ready_i,
    output wire [WIDTH-1:0] data_o
);
  localparam [WIDTH-1:0] KEPT = {WIDTH{1'b1}} << CLEARED;

  reg [WIDTH-1:0] front_q, spare_q;
  reg front_valid_q, spare_free_q;

  wire front_moves = !front_valid_q || ready_i;
  wire has_next = valid_i || !spare_free_q;
  wire clears = reset_i || (front_moves && !has_next);

  always @(posedge clk_i) begin
    front_q <= (front_moves ? (spare_free_q ? data_i : spare_q) : front_q) & (clears ? KEPT : {WIDTH{1'b1}});
    if (spare_free_q) spare_q <= data_i;
  end

  always @(posedge clk_i)
    if (reset_i) begin
      front_valid_q <= 1'b0;
      spare_free_q  <= 1'b1;
    end else if (front_moves) begin
      front_valid_q <= has_next;
      spare_free_q  <= 1'b1;
    end else if (valid_i) begin
      spare_free_q <= 1'b0;
    end

  assign ready_o = spare_free_q;
  assign valid_o = front_valid_q;
  assign data_o  = front_q;
endmodule

`default_nettype wire
