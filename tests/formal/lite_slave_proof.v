// Each write gets one strobe with its own address, data and mask, and then one answer. Each read gets one answer,
// three cycles later, with the value of its own register. An answer stays as it is until it is taken.
module lite_slave_proof (
    input wire        clk_i,
    input wire        reset_i,
    input wire [11:0] awaddr_i,
    input wire        awvalid_i,
    input wire [31:0] wdata_i,
    input wire [ 3:0] wstrb_i,
    input wire        wvalid_i,
    input wire        bready_i,
    input wire [11:0] araddr_i,
    input wire        arvalid_i,
    input wire        rready_i,
    input wire [31:0] read_data_i
);
  wire awready_o, wready_o, bvalid_o, arready_o, rvalid_o, write_o;
  wire [11:0] write_address_o, read_address_o;
  wire [31:0] rdata_o, write_data_o, write_mask_o;
  nngen_lite_slave dut (.*);

  wire takes_address = awvalid_i && awready_o;
  wire takes_data = wvalid_i && wready_o;
  wire takes_read = arvalid_i && arready_o;

  reg was_reset = 0;
  reg [1:0] addresses, words, write_answers, reads;  // Accepted or owed, and not yet dealt with.
  reg [1:0] read_age;
  reg [11:0] write_address, read_address;
  reg [31:0] write_data, read_data;
  reg [3:0] strobes;
  always @(posedge clk_i) begin
    addresses <= addresses + takes_address - write_o;
    words <= words + takes_data - write_o;
    write_answers <= write_answers + write_o - (bvalid_o && bready_i);
    reads <= reads + takes_read - (rvalid_o && rready_i);
    if (takes_address) write_address <= awaddr_i & ~12'd3;
    if (takes_data) {write_data, strobes} <= {wdata_i, wstrb_i};
    if (takes_read) {read_address, read_age} <= {araddr_i & ~12'd3, 2'd1};
    else if (read_age != 3) read_age <= read_age + 1'b1;
    if (read_age == 2) read_data <= read_data_i;
    if (reset_i) {was_reset, addresses, words, write_answers, reads} <= {1'b1, 8'd0};
  end

  wire [31:0] mask = 32'hff * {7'd0, strobes[3], 7'd0, strobes[2], 7'd0, strobes[1], 7'd0, strobes[0]};
  always @*
    if (was_reset) begin
      assert (addresses <= 1 && words <= 1 && write_answers <= 1 && reads <= 1);
      assert (awready_o == !addresses && wready_o == !words && arready_o == !reads);
      assert (write_o == (addresses && words && !write_answers));
      if (addresses) assert (write_address_o == write_address);
      if (words) assert (write_data_o == write_data && write_mask_o == mask);
      assert (bvalid_o == (write_answers != 0));
      if (reads) assert (read_address_o == read_address);
      assert (rvalid_o == (reads && read_age == 3));
      if (rvalid_o) assert (rdata_o == read_data);
    end

  (* keep *) wire reach_address_first = was_reset && addresses && takes_data;
  (* keep *) wire reach_data_first = was_reset && words && takes_address;
  (* keep *) wire reach_all_stalled = was_reset && addresses && words && bvalid_o && rvalid_o && rdata_o != 0;

`ifdef INVARIANTS
  wire [1:0] reading_q;
  always @*
    if (was_reset) begin
      assert (reading_q == {reads && read_age == 2, reads && read_age == 1});
      if (reads) assert (read_age != 0);
    end
`endif
endmodule
