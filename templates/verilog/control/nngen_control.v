`default_nettype none

// The life of a frame. The datapath is held in reset while idle, so every frame starts clean.
// An error or a soft reset stops new bursts and waits for the bus to drain; the first error's code stays.
module nngen_control (
    input  wire        clk_i,
    input  wire        reset_i,
    input  wire        start_i,
    input  wire        soft_reset_i,
    input  wire        finished_i,
    input  wire        bus_idle_i,
    input  wire        read_error_i,
    input  wire [31:0] read_error_address_i,
    input  wire        write_error_i,
    input  wire [31:0] write_error_address_i,
    input  wire        invalid_i,
    input  wire [31:0] invalid_address_i,
    input  wire        foreign_i,
    output reg         busy_o,
    output reg         stop_o,                 // Idle or aborting.
    output wire        begins_o,
    output wire        ends_o,
    output wire        clears_o,               // A soft reset takes effect.
    output reg  [ 2:0] error_o,
    output reg  [31:0] error_address_o
);
  localparam [2:0] READ_ERROR = 3'd1, WRITE_ERROR = 3'd2, INVALID_COMMAND = 3'd3, WRONG_HARDWARE = 3'd4;

  reg abort_q, resetting_q;

  wire fails = busy_o && !abort_q && (read_error_i || write_error_i || invalid_i || foreign_i);
  assign begins_o = start_i && !busy_o;
  assign ends_o   = busy_o && bus_idle_i && (abort_q || finished_i);
  assign clears_o = resetting_q && !busy_o;

  always @(posedge clk_i)
    if (reset_i) begin
      {busy_o, abort_q, stop_o, resetting_q} <= 4'b0010;
    end else begin
      busy_o <= begins_o || (busy_o && !ends_o);
      abort_q <= busy_o && !ends_o && (abort_q || fails || resetting_q);
      stop_o <= busy_o ? ends_o || abort_q || fails || resetting_q : !start_i;
      resetting_q <= soft_reset_i || (resetting_q && busy_o);
    end

  always @(posedge clk_i)
    if (reset_i || begins_o || clears_o) begin
      {error_o, error_address_o} <= 0;
    end else if (fails) begin
      error_o <= read_error_i ? READ_ERROR : write_error_i ? WRITE_ERROR :
                 invalid_i ? INVALID_COMMAND : WRONG_HARDWARE;
      error_address_o <= read_error_i ? read_error_address_i : write_error_i ? write_error_address_i :
                         invalid_i ? invalid_address_i : 32'd0;
    end
endmodule

`default_nettype wire
