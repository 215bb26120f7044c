`default_nettype none

// Counts a frame's cycles, the cycles of one chosen layer, and why the compute unit waited.
module nngen_profile (
    input  wire         clk_i,
    input  wire         clear_i,
    input  wire         busy_i,
    input  wire [ 15:0] layer_i,
    input  wire [ 31:0] target_i,
    input  wire [ 31:0] divider_i,
    input  wire [  3:0] waits_for_i,     // By queue.
    input  wire         bank_blocked_i,
    output wire [191:0] counts_o         // {bank, store, load, weights, cycles, chosen layer}
);
  reg [31:0] phase_q;
  reg [4:0] events_q;
  reg in_layer_q;

  wire wraps = phase_q == divider_i;
  wire [5:0] events = {events_q, in_layer_q && wraps};
  wire unused = &{1'b0, waits_for_i[2]};

  always @(posedge clk_i) begin
    in_layer_q <= busy_i && {16'd0, layer_i} == target_i;
    events_q <= busy_i ? {bank_blocked_i, waits_for_i[3] && waits_for_i[1:0] == 0, waits_for_i[1] && !waits_for_i[0],
                          waits_for_i[0], 1'b1} : 5'd0;
    if (clear_i || events[0]) phase_q <= 0;
    else if (in_layer_q) phase_q <= phase_q + 1'b1;
  end

  genvar index;
  generate
    for (index = 0; index < 6; index = index + 1) begin : g_counter
      reg [31:0] count_q;
      always @(posedge clk_i)
        if (clear_i) count_q <= 0;
        else if (events[index]) count_q <= count_q + 1'b1;
      assign counts_o[32*index+:32] = count_q;
    end
  endgenerate
endmodule

`default_nettype wire
