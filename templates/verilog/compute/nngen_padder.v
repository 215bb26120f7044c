`default_nettype none

// Makes one pixel's input vector: padding outside the tile, and zero in the lanes that carry nothing.
// The bytes come five cycles after their place, and the vector one cycle later.
module nngen_padder #(
    parameter LANES = 16
) (
    input  wire               clk_i,
    input  wire [       15:0] x_limit_i,
    input  wire [       15:0] y_limit_i,
    input  wire               fold_i,      // The lanes run along x: lane k is at x + k.
    input  wire [        7:0] pad_i,
    input  wire [       15:0] x_i,
    input  wire [       15:0] y_i,
    input  wire [        4:0] used_lanes_i,
    input  wire [8*LANES-1:0] bytes_i,
    output reg  [8*LANES-1:0] vector_o
);
  localparam [LANES-1:0] ALL = {LANES{1'b1}};

  reg [15:0] x_q, y_q;
  reg [16:0] room_q2;
  reg [4:0] used_q, used_q2, used_q3, used_q4, lead_q2, lead_q3, lead_q4, end_q3, end_q4;
  reg row_inside_q2;
  reg [LANES-1:0] inside_q5, used_q5;

  wire far_left = !fold_i || !(&x_q[15:4]);
  wire no_room = !row_inside_q2 || room_q2[16] || room_q2 == 0;

  always @(posedge clk_i) begin
    {x_q, y_q, used_q} <= {x_i, y_i, used_lanes_i};

    room_q2 <= {1'b0, x_limit_i} - {x_q[15], x_q};
    lead_q2 <= !x_q[15] ? 5'd0 : far_left ? 5'd16 : -x_q[4:0];
    row_inside_q2 <= y_q < y_limit_i;

    end_q3 <= no_room ? 5'd0 : !fold_i || room_q2[15:4] != 0 ? 5'd16 : room_q2[4:0];
    {used_q2, used_q3, used_q4, lead_q3, lead_q4, end_q4} <= {used_q, used_q2, used_q3, lead_q2, lead_q3, end_q3};

    inside_q5 <= (ALL << lead_q4) & ~(ALL << end_q4);
    used_q5 <= ~(ALL << used_q4);
  end

  integer lane;
  always @(posedge clk_i)
    for (lane = 0; lane < LANES; lane = lane + 1)
      vector_o[8*lane+:8] <= !used_q5[lane] ? 8'd0 : inside_q5[lane] ? bytes_i[8*lane+:8] : pad_i;
endmodule

`default_nettype wire
