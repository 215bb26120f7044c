`default_nettype none

// A first-in first-out queue in LUT RAM, with registered flags.
module nngen_fifo #(
    parameter WIDTH      = 8,
    parameter DEPTH_BITS = 4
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
  (* ram_style = "distributed" *) reg [WIDTH-1:0] entries[0:(1<<DEPTH_BITS)-1];
  reg [DEPTH_BITS-1:0] head_q, tail_q;
  reg [DEPTH_BITS:0] count_q;
  reg filled_q;

  wire push = valid_i && ready_o;
  wire pop = valid_o && ready_i;

  always @(posedge clk_i) if (push) entries[tail_q] <= data_i;

  always @(posedge clk_i)
    if (reset_i) begin
      head_q   <= 0;
      tail_q   <= 0;
      count_q  <= 0;
      filled_q <= 1'b0;
    end else begin
      if (push) tail_q <= tail_q + 1'b1;
      if (pop) head_q <= head_q + 1'b1;
      if (push != pop) begin
        count_q  <= push ? count_q + 1'b1 : count_q - 1'b1;
        filled_q <= push || count_q != 1;
      end
    end

  assign ready_o = !count_q[DEPTH_BITS];
  assign valid_o = filled_q;
  assign data_o  = entries[head_q];
endmodule

`default_nettype wire
