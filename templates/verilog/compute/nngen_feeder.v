`default_nettype none

// Turns two tap reads into two of the array's pixels. The latency counts from their grant, and so from x and y.
// For 16-bit input, pixel a is the high bytes and pixel b the low bytes less 128.
module nngen_feeder #(
    parameter LANES = 16
) (
    input  wire               clk_i,
    input  wire [       15:0] x_limit_i,
    input  wire [       15:0] y_limit_i,
    input  wire               fold_i,
    input  wire               wide_input_i,
    input  wire [       15:0] pad_bytes_i,
    input  wire [        4:0] last_run_lanes_i,
    input  wire [       15:0] x_a_i,
    input  wire [       15:0] y_a_i,
    input  wire [       15:0] x_b_i,
    input  wire [       15:0] y_b_i,
    input  wire               ends_run_i,
    input  wire [8*LANES-1:0] read_a_i,
    input  wire [8*LANES-1:0] read_b_i,
    output wire [8*LANES-1:0] pixel_a_o,
    output wire [8*LANES-1:0] pixel_b_o
);
  wire [16*LANES-1:0] elements = {read_b_i, read_a_i};
  wire [4:0] used_lanes = ends_run_i ? last_run_lanes_i : 5'd16;
  reg [8*LANES-1:0] bytes_a, bytes_b;
  wire [7:0] pad_byte_a, pad_byte_b;
  assign {pad_byte_a, pad_byte_b} = pad_bytes_i;

  wire wide;
  nngen_replica width (.clk_i(clk_i), .data_i(wide_input_i), .data_o(wide));

  integer lane;
  always @* begin
    bytes_a = read_a_i;
    bytes_b = read_b_i;
    if (wide)
      for (lane = 0; lane < LANES; lane = lane + 1) begin
        bytes_a[8*lane+:8] = elements[16*lane+8+:8];
        bytes_b[8*lane+:8] = elements[16*lane+:8] ^ 8'h80;
      end
  end

  nngen_padder #(.LANES(LANES)) pad_a (
      .clk_i(clk_i), .x_limit_i(x_limit_i), .y_limit_i(y_limit_i), .fold_i(fold_i), .pad_i(pad_byte_a),
      .x_i(x_a_i), .y_i(y_a_i), .used_lanes_i(used_lanes),
      .bytes_i(bytes_a), .vector_o(pixel_a_o));
  nngen_padder #(.LANES(LANES)) pad_b (
      .clk_i(clk_i), .x_limit_i(x_limit_i), .y_limit_i(y_limit_i), .fold_i(fold_i), .pad_i(pad_byte_b),
      .x_i(x_b_i), .y_i(y_b_i), .used_lanes_i(used_lanes),
      .bytes_i(bytes_b), .vector_o(pixel_b_o));
endmodule

`default_nettype wire
