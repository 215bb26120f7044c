`default_nettype none
`include "nngen_limits.vh"

// One lane's function table: 256 linear segments, evenly spaced, sixteen to an octave, or eight to an octave
// on each side of zero.
module nngen_table #(
    parameter DSP_KIND       = 0,
    parameter HAS_LOG_TABLES = 1,
    parameter IN_LUTS        = 0
) (
    input  wire        clk_i,
    input  wire        enable_i,
    input  wire        write_i,
    input  wire [ 8:0] write_entry_i,
    input  wire [32:0] write_data_i,
    input  wire        bypass_i,
    input  wire        logarithmic_i,
    input  wire        mirrored_i,
    input  wire        slot_i,
    input  wire [15:0] value_i,
    output wire [15:0] value_o
);
  localparam ENTRIES = `NNGEN_TABLE_SLOTS * `NNGEN_TABLE_SEGMENTS;

  reg [32:0] segment_q3, segment_q4;
  reg [15:0] value_q, value_q2, value_q3, value_q4, position_q2, base_q5;
  reg [7:0] fraction_q3, fraction_q4;
  reg [3:0] width_q;
  reg negative_q;

  wire [16:0] slope;
  wire [15:0] base;
  wire [7:0] segment, fraction;
  assign {slope, base} = segment_q4;
  assign {segment, fraction} = position_q2;

  function [3:0] width_of(input [15:0] value);
    integer place;
    begin
      width_of = 0;
      for (place = 0; place < 15; place = place + 1) if (value[place] && !value[15]) width_of = place[3:0] + 1'b1;
    end
  endfunction

  wire logarithmic = HAS_LOG_TABLES != 0 && logarithmic_i;
  wire [15:0] magnitude = value_i ^ {16{HAS_LOG_TABLES != 0 && mirrored_i && value_i[15]}};
  wire [14:0] normal = value_q[14:0] << ~width_q;
  wire [15:0] by_octave = mirrored_i ? {negative_q, width_q, normal[13:3]} : {width_q, normal[13:2]};
  wire [47:0] sum;
  wire unused = &{1'b0, normal[14], normal[1:0], sum[47:24], sum[7:0]};

  always @(posedge clk_i)
    if (enable_i) begin
      base_q5 <= bypass_i ? value_q4 : base;
      segment_q4 <= segment_q3;
      fraction_q4 <= fraction_q3;
      fraction_q3 <= fraction;
      position_q2 <= logarithmic ? by_octave : value_q ^ 16'h8000;
      {value_q4, value_q3, value_q2, value_q} <= {value_q3, value_q2, value_q, magnitude};
      if (logarithmic) {negative_q, width_q} <= {value_i[15], width_of(magnitude)};
    end

  generate
    if (IN_LUTS != 0) begin : g_luts
      (* ram_style = "distributed" *) reg [32:0] segments[0:ENTRIES-1];
      wire [32:0] data;
      wire [8:0] entry;
      wire write, slot;
      nngen_replica #(.WIDTH(44)) near (
          .clk_i(clk_i), .data_i({slot_i, write_i, write_entry_i, write_data_i}), .data_o({slot, write, entry, data}));
      always @(posedge clk_i) begin
        if (enable_i) segment_q3 <= segments[{slot, segment}];
        if (write) segments[entry] <= data;
      end
    end else begin : g_block_ram
      (* ram_style = "block" *) reg [32:0] segments[0:ENTRIES-1];
      always @(posedge clk_i) begin
        if (enable_i) segment_q3 <= segments[{slot_i, segment}];
        if (write_i) segments[write_entry_i] <= write_data_i;
      end
    end
  endgenerate

  wire [47:0] unused_cascade;
  nngen_dsp #(.DSP_KIND(DSP_KIND), .CHAINED(0)) interpolate (
      .clk_i(clk_i), .mute_i(bypass_i), .take_i(enable_i), .pass_i(1'b1), .a_i({{10{slope[16]}}, slope}), .d_i(27'd0),
      .b_i({10'd0, fraction_q4}), .c_i({24'd0, base_q5, 8'h80}), .cascade_i(48'd0), .cascade_o(unused_cascade),
      .sum_o(sum));

  assign value_o = sum[23:8];
endmodule

`default_nettype wire
