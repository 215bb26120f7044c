`default_nettype none
`include "nngen_commands.vh"

// Counts a frame's cycles, the cycles of one chosen layer, and why the compute unit waited.
module nngen_profile (
    input  wire        clk_i,
    input  wire        clear_i,
    input  wire        busy_i,
    input  wire [15:0] layer_i,
    input  wire [31:0] target_i,
    input  wire [31:0] divider_i,
    input  wire [ 3:0] waits_for_i,     // By queue.
    input  wire        bank_blocked_i,
    output wire [31:0] layer_count_o,
    output wire [31:0] cycles_o,
    output wire [31:0] weight_wait_o,
    output wire [31:0] load_wait_o,
    output wire [31:0] store_wait_o,
    output wire [31:0] bank_wait_o
);
  localparam COUNTERS = 6;

  reg [31:0] phase_q;
  reg in_layer_q, busy_q, weight_wait_q, load_wait_q, store_wait_q, bank_wait_q;

  wire for_constants = waits_for_i[`NNGEN_CONSTANTS_QUEUE];
  wire for_load = waits_for_i[`NNGEN_LOAD_QUEUE];
  wire for_store = waits_for_i[`NNGEN_STORE_QUEUE];
  wire unused = &{1'b0, waits_for_i[`NNGEN_COMPUTE_QUEUE]};
  wire wraps = in_layer_q && phase_q == divider_i;

  always @(posedge clk_i) begin
    in_layer_q <= busy_i && {16'd0, layer_i} == target_i;
    {bank_wait_q, store_wait_q, load_wait_q, weight_wait_q, busy_q} <= !busy_i ? 5'd0 :
        {bank_blocked_i, for_store && !for_load && !for_constants, for_load && !for_constants, for_constants, 1'b1};
    if (clear_i || wraps) phase_q <= 0;
    else if (in_layer_q) phase_q <= phase_q + 1'b1;
  end

  wire [COUNTERS-1:0] events = {bank_wait_q, store_wait_q, load_wait_q, weight_wait_q, busy_q, wraps};
  wire [32*COUNTERS-1:0] counts;
  assign {bank_wait_o, store_wait_o, load_wait_o, weight_wait_o, cycles_o, layer_count_o} = counts;

  genvar index;
  generate
    for (index = 0; index < COUNTERS; index = index + 1) begin : g_counter
      reg [31:0] count_q;
      always @(posedge clk_i)
        if (clear_i) count_q <= 0;
        else if (events[index]) count_q <= count_q + 1'b1;
      assign counts[32*index+:32] = count_q;
    end
  endgenerate
endmodule

`default_nettype wire
