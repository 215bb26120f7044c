`default_nettype none

// An AXI4-Lite slave that turns each access into one register strobe. Every access is answered OKAY, mapped or not:
// an unanswered one would hang the processor.
module nngen_lite_slave (
    input  wire        clk_i,
    input  wire        reset_i,
    input  wire [11:0] awaddr_i,
    input  wire        awvalid_i,
    output wire        awready_o,
    input  wire [31:0] wdata_i,
    input  wire [ 3:0] wstrb_i,
    input  wire        wvalid_i,
    output wire        wready_o,
    output reg         bvalid_o,
    input  wire        bready_i,
    input  wire [11:0] araddr_i,
    input  wire        arvalid_i,
    output wire        arready_o,
    output reg  [31:0] rdata_o,
    output reg         rvalid_o,
    input  wire        rready_i,
    output wire        write_o,
    output reg  [11:0] write_address_o,
    output reg  [31:0] write_data_o,
    output reg  [31:0] write_mask_o,
    output reg  [11:0] read_address_o,
    input  wire [31:0] read_data_i       // One cycle after the address.
);
  reg has_address_q, has_data_q, read_open_q;
  reg [1:0] reading_q;
  wire unused = &{1'b0, awaddr_i[1:0], araddr_i[1:0]};

  assign awready_o = !has_address_q;
  assign wready_o = !has_data_q;
  assign arready_o = !read_open_q;
  assign write_o = has_address_q && has_data_q && !bvalid_o;

  always @(posedge clk_i) begin
    if (awready_o) write_address_o <= {awaddr_i[11:2], 2'b00};
    if (wready_o) begin
      write_data_o <= wdata_i;
      write_mask_o <= {{8{wstrb_i[3]}}, {8{wstrb_i[2]}}, {8{wstrb_i[1]}}, {8{wstrb_i[0]}}};
    end
    if (arready_o) read_address_o <= {araddr_i[11:2], 2'b00};
  end

  always @(posedge clk_i)
    if (reset_i) begin
      {has_address_q, has_data_q, bvalid_o, read_open_q, reading_q, rvalid_o, rdata_o} <= 0;
    end else begin
      has_address_q <= has_address_q ? !write_o : awvalid_i;
      has_data_q <= has_data_q ? !write_o : wvalid_i;
      bvalid_o <= write_o || (bvalid_o && !bready_i);
      read_open_q <= read_open_q ? !(rvalid_o && rready_i) : arvalid_i;
      reading_q <= {reading_q[0], arvalid_i && arready_o};
      rvalid_o <= reading_q[1] || (rvalid_o && !rready_i);
      if (reading_q[1]) rdata_o <= read_data_i;
    end
endmodule

`default_nettype wire
