// Against any slave that answers only what it was asked: AR keeps AXI's rules and the limit of bursts in flight, and
// carries the bursts that were taken, in order. So do the loads carry the beats. After an error or an abort nothing more
// is delivered or begun. One bit stands for an address or a beat, as every bit takes the same way.
`include "nngen_burst.vh"
module read_port_proof (
    input wire                           clk_i,
    input wire                           aborts,
    input wire [                    2:0] burst_valid_i,
    input wire [3*`NNGEN_BURST_BITS-1:0] any_bursts,
    input wire                           load_ready_i,
    input wire                           arready_i,
    input wire [                   31:0] rdata_i,
    input wire                           rerror_i,
    input wire                           rlast_i,
    input wire                           answers,
    input wire [                    1:0] follow
);
  localparam BITS = `NNGEN_BURST_BITS;
  reg reset_i = 1, abort_i = 0, was_aborted, was_offering, failed, had_error;
  reg [3:0] asked;

  wire [BITS-1:0] as_load = ~({{BITS - 4{1'b0}}, 4'hf} << 1);
  wire [3*BITS-1:0] bursts_i = any_bursts & {3{as_load}};
  wire rvalid_i = answers && asked != 0;
  wire [127:0] load_data_o;
  wire [31:0] araddr_o;
  wire [7:0] arlen_o;
  wire [2:0] burst_ready_o;
  wire idle_o, error_o, load_valid_o, word_valid_o, arvalid_o, rready_o;
  nngen_read_port #(.AXI_BYTES(4)) dut (
      .error_address_o(), .load_address_o(), .load_mask_o(), .load_last_o(), .word_target_o(), .word_index_o(),
      .word_o(), .word_last_o(), .*);

  wire [2:0] takes = burst_valid_i & burst_ready_o;
  wire [BITS-1:0] taken = bursts_i >> BITS * takes[2:1];
  wire [31:0] taken_address = taken[`NNGEN_BURST_BUS_ADDRESS];
  wire asks = arvalid_o && arready_i, beat = rvalid_i && rready_o, loads = load_valid_o && load_ready_i;
  always @(posedge clk_i) begin
    {reset_i, abort_i} <= {1'b0, abort_i || aborts};
    {was_aborted, was_offering, had_error} <= reset_i ? 0 : {abort_i, arvalid_o, error_o};
    asked <= reset_i ? 0 : asked + asks - (beat && rlast_i);
    failed <= !reset_i && (failed || (beat && rerror_i));
  end

  stays #(10) address_stays (clk_i, reset_i, arvalid_o, arready_i, {araddr_o[7:6], arlen_o});
  stays load_stays (clk_i, reset_i, load_valid_o, load_ready_i, load_data_o[0]);
  in_order #(1, 3) bursts (clk_i, reset_i, follow[0], takes != 0, taken_address[6], asks, araddr_o[6]);
  in_order #(1, 4) beats (
      clk_i, reset_i, follow[1], beat && !rerror_i && !failed && !abort_i, rdata_i[0], loads, load_data_o[0]);

  always @*
    if (!reset_i) begin
      assert (asked + arvalid_o <= 8 && idle_o == (asked == 0 && !arvalid_o));
      assert ((takes & (takes - 1'b1)) == 0 && !word_valid_o);
      assert (!error_o || failed);
      assert (error_o || !had_error);
      if (was_aborted) assert (was_offering || !arvalid_o);
    end
endmodule
