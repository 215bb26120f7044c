// Against any arbiter, and any slave that answers only whole bursts: AW and W keep AXI's rules and the limit of bursts
// in flight. Every read that was granted reaches W, with zeros where it has no strobe. A store is done only after a
// response without error, and an abort begins no burst.
`include "nngen_burst.vh"
`include "nngen_latencies.vh"
module write_port_proof #(
    parameter CHECKS_RULES  = 1,
    parameter CHECKS_COUNTS = 1   // Those need another method.
) (
    input wire                         clk_i,
    input wire                         aborts,
    input wire                         burst_valid_i,
    input wire [`NNGEN_BURST_BITS-1:0] burst_i,
    input wire                         grants,
    input wire [                 31:0] store_data_i,
    input wire                         awready_i,
    input wire                         wready_i,
    input wire                         berror_i,
    input wire                         answers,
    input wire                         follow
);
  reg reset_i = 1, abort_i = 0, was_aborted, was_offering, failed;
  reg [1:0] answered;
  reg [3:0] asked, sent;
  reg [4:0] unsent;
  reg [`NNGEN_BANK_READ_CYCLES:0] granted;

  wire [31:0] awaddr_o, wdata_o;
  wire [7:0] awlen_o;
  wire [4:0] store_tag_o, store_tag_i;
  wire [3:0] wstrb_o;
  wire idle_o, error_o, done_o, burst_ready_o, store_valid_o, store_ready_i, awvalid_o, wlast_o, wvalid_o, bready_o, waits;
  wire store_grant_i = grants && waits;
  wire bvalid_i = answers && asked != 0 && sent != 0;
  nngen_write_port #(.AXI_BYTES(4)) dut (.error_address_o(), .store_address_o(), .*);
  nngen_skid_buffer #(.WIDTH(5)) arbiter (
      .clk_i(clk_i), .reset_i(reset_i), .valid_i(store_valid_o), .ready_o(store_ready_i), .data_i(store_tag_o),
      .valid_o(waits), .ready_i(store_grant_i), .data_o(store_tag_i));

  wire [31:0] address = burst_i[`NNGEN_BURST_BUS_ADDRESS];
  wire asks = awvalid_o && awready_i, sends = wvalid_o && wready_i;
  always @(posedge clk_i) begin
    {reset_i, abort_i} <= {1'b0, abort_i || aborts};
    {was_aborted, was_offering} <= reset_i ? 0 : {abort_i, awvalid_o};
    asked <= reset_i ? 0 : asked + asks - bvalid_i;
    sent <= reset_i ? 0 : sent + (sends && wlast_o) - bvalid_i;
    failed <= !reset_i && (failed || (bvalid_i && berror_i));
    answered <= reset_i ? 0 : {answered[0], bvalid_i && !berror_i && !failed};
    unsent <= reset_i ? 0 : unsent + store_grant_i - sends;
    granted <= reset_i ? 0 : {granted, store_grant_i};
  end

  wire no_rules = reset_i || !CHECKS_RULES;
  stays #(10) address_stays (clk_i, no_rules, awvalid_o, awready_i, {awaddr_o[7:6], awlen_o});
  stays #(3) data_stays (clk_i, no_rules, wvalid_o, wready_i, {wlast_o, wstrb_o[0], wdata_o[0]});
  in_order #(1, 1) bursts (clk_i, no_rules, follow, burst_valid_i && burst_ready_o, address[6], asks, awaddr_o[6]);

  always @*
    if (!reset_i && CHECKS_COUNTS) begin
      assert (unsent <= 18 && (unsent != 0 || !wvalid_o));
      if (unsent != 0 && granted == 0) assert (wvalid_o);
    end

  always @*
    if (!no_rules) begin
      assert (asked + awvalid_o <= 8 && idle_o == (asked == 0 && !awvalid_o) && bready_o);
      assert (wstrb_o[0] || !wdata_o[0]);
      assert (!error_o || failed);
      if (done_o) assert (answered[1]);
      if (was_aborted) assert (was_offering || !awvalid_o);
    end

`ifdef INVARIANTS
  wire [4:0] credits_taken, beats_queued;
  wire has_beats, has_free_spare;
  wire [4:0] being_read = $countones(granted[`NNGEN_BANK_READ_CYCLES-1:0]);
  always @*
    if (!reset_i && CHECKS_COUNTS) begin
      assert (has_beats == (beats_queued != 0) && (has_free_spare || wvalid_o) && (store_ready_i || waits));
      assert (credits_taken <= 16 && beats_queued <= 16);
      assert (credits_taken == waits + !store_ready_i + being_read + beats_queued);
      assert (unsent == being_read + beats_queued + wvalid_o + !has_free_spare);
    end
`endif
endmodule
