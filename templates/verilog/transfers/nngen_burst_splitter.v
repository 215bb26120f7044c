`default_nettype none

// Cuts a run of bytes at any alignment into bursts. None crosses a boundary of sixteen beats, so none crosses 4 KB.
module nngen_burst_splitter #(
    parameter AXI_BYTES = 16
) (
    input  wire        clk_i,
    input  wire        reset_i,
    input  wire        valid_i,
    output wire        ready_o,
    input  wire [31:0] address_i,
    input  wire [23:0] chip_address_i,
    input  wire [23:0] last_byte_i,     // The run's length minus one.
    input  wire        last_i,
    input  wire [ 3:0] target_i,
    output wire        valid_o,
    input  wire        ready_i,
    // {bus address, beats - 1, chip address of beat 0, first byte of beat 0, last byte of the last beat,
    //  target, ends its command}
    output wire [72:0] burst_o
);
  localparam BEAT_BITS = $clog2(AXI_BYTES);
  localparam [31:0] BEAT_MASK = AXI_BYTES - 1;
  localparam [31:0] BURST_MASK = 16 * AXI_BYTES - 1;

  reg [31:0] address_q;
  reg [23:0] chip_address_q, left_q;
  reg [7:0] span_q;  // This burst's bytes, minus one.
  reg [3:0] target_q;
  reg last_q, ends_run_q, measuring_q, offering_q;

  wire [7:0] room = ~address_q[7:0] & BURST_MASK[7:0];
  wire fits = left_q[23:8] == 0 && left_q[7:0] <= room;
  wire [3:0] skip = address_q[3:0] & BEAT_MASK[3:0];
  wire [7:0] end_byte = {4'd0, skip} + span_q;
  wire taken = offering_q && ready_i;

  always @(posedge clk_i)
    if (ready_o) begin
      {address_q, chip_address_q, left_q, last_q, target_q} <= {address_i, chip_address_i, last_byte_i, last_i, target_i};
    end else if (measuring_q) begin
      span_q <= fits ? left_q[7:0] : room;
      ends_run_q <= fits;
    end else if (taken) begin
      address_q <= (address_q | BURST_MASK) + 1'b1;
      chip_address_q <= chip_address_q - ~{16'd0, span_q};
      left_q <= left_q + ~{16'd0, span_q};
    end

  always @(posedge clk_i) begin
    measuring_q <= !reset_i && ((valid_i && ready_o) || (taken && !ends_run_q));
    offering_q  <= !reset_i && (measuring_q || (offering_q && !ready_i));
  end

  wire unused = &{1'b0, end_byte};
  assign ready_o = !measuring_q && !offering_q;
  assign valid_o = offering_q;
  assign burst_o = {address_q & ~BEAT_MASK, end_byte[BEAT_BITS+:4], chip_address_q - {20'd0, skip}, skip,
                    end_byte[3:0] & BEAT_MASK[3:0], target_q, last_q && ends_run_q};
endmodule

`default_nettype wire
