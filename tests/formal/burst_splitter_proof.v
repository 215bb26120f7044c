// The bursts of a run cover its bytes exactly and in order, on the bus and on the chip, and none crosses 4 KB.
// Their length has four bits, so exact cover also shows that none needs more than 16 beats.
module burst_splitter_proof #(
    parameter AXI_BYTES = 16
) (
    input wire        clk_i,
    input wire        reset_i,
    input wire        valid_i,
    input wire [31:0] address_i,
    input wire [23:0] chip_address_i,
    input wire [23:0] last_byte_i,
    input wire        last_i,
    input wire [ 3:0] target_i,
    input wire        ready_i
);
  wire ready_o, valid_o;
  wire [72:0] burst_o;
  nngen_burst_splitter #(.AXI_BYTES(AXI_BYTES)) dut (.*);

  wire [31:0] address;
  wire [23:0] chip_address;
  wire [3:0] last_beat, first_byte, last_byte, target;
  wire ends_command;
  assign {address, last_beat, chip_address, first_byte, last_byte, target, ends_command} = burst_o;

  wire [8:0] end_byte = AXI_BYTES * last_beat + last_byte;
  wire [8:0] bytes = end_byte - first_byte + 1'b1;

  // What no burst has covered yet.
  reg [31:0] run_address;
  reg [23:0] run_chip_address, run_last_byte;
  reg [3:0] run_target;
  reg run_ends_command;
  wire ends_run = bytes == run_last_byte + 25'd1;

  reg was_reset = 0, running, waited, stalled;
  reg [72:0] earlier_burst;
  always @(posedge clk_i) begin
    if (valid_i && ready_o) begin
      {run_address, run_chip_address, run_last_byte} <= {address_i, chip_address_i, last_byte_i};
      {running, run_target, run_ends_command} <= {1'b1, target_i, last_i};
    end else if (valid_o && ready_i) begin
      run_address <= run_address + bytes;
      run_chip_address <= run_chip_address + bytes;
      run_last_byte <= run_last_byte - bytes;
      running <= !ends_run;
    end
    {waited, stalled, earlier_burst} <= {running && !valid_o, valid_o && !ready_i, burst_o};
    if (reset_i) {was_reset, running, waited, stalled} <= 4'b1000;
  end

  always @*
    if (was_reset) begin
      assert (ready_o == !running);
      if (waited) assert (valid_o);
      if (stalled) assert (valid_o && burst_o == earlier_burst);
      if (valid_o) begin
        assert (running);
        assert (address % AXI_BYTES == 0 && first_byte < AXI_BYTES && last_byte < AXI_BYTES);
        assert (address[11:0] + AXI_BYTES * (last_beat + 1) <= 4096);
        assert (address + first_byte == run_address && chip_address + first_byte == run_chip_address);
        assert (first_byte <= end_byte && bytes <= run_last_byte + 25'd1);
        assert (target == run_target && ends_command == (run_ends_command && ends_run));
      end
    end

  reg continued;
  always @(posedge clk_i) continued <= !reset_i && !ready_o && (continued || (valid_o && ready_i));

  wire offers = was_reset && valid_o;
  (* keep *) wire reach_sixteen_beats_stalled = offers && stalled && last_beat == 15;
  (* keep *) wire reach_cut_at_4_kb = offers && first_byte != 0 && !ends_run && run_address[11:0] + bytes == 4096;
  (* keep *) wire reach_last_of_several = offers && ends_command && continued;

`ifdef INVARIANTS
  wire [31:0] address_q;
  wire [23:0] chip_address_q, left_q;
  wire [7:0] span_q;
  wire last_q, ends_run_q, measuring_q;
  always @*
    if (was_reset && running) begin
      assert (measuring_q != valid_o);
      assert ({address_q, chip_address_q, left_q} == {run_address, run_chip_address, run_last_byte});
      assert (target == run_target && last_q == run_ends_command);
      if (valid_o) assert (bytes == span_q + 9'd1 && ends_run_q == ends_run);
      if (valid_o && !ends_run) assert ((run_address[8:0] + bytes) % (16 * AXI_BYTES) == 0);
      if (valid_o) assert (run_address[8:0] % (16 * AXI_BYTES) + bytes <= 16 * AXI_BYTES);
    end
`endif
endmodule
