  // The body of a tiny stand-in for the accelerator. It copies one beat from the input to the output:
  // layer 0 reads, layer 1 writes. The test supplies the ports, AXI_BYTES and ID.
  reg [31:0] output_address_q, input_address_q, cycles_q, load_wait_q, read_data_q, never_reset_q;
  reg [8*AXI_BYTES-1:0] beat_q;
  reg busy_q, layer_q, irq_q, ar_q, aw_q, w_q, b_q, r_q, error_q;

  wire writes = saxi_awvalid && saxi_wvalid && !b_q;
  assign {saxi_awready, saxi_wready, saxi_arready} = {writes, writes, !r_q};
  assign {saxi_bvalid, saxi_bresp, saxi_rvalid, saxi_rresp, saxi_rdata} = {b_q, 2'd0, r_q, 2'd0, read_data_q};

  localparam [2:0] SIZE = $clog2(AXI_BYTES);
  localparam [24:0] ONE_BEAT = {8'd0, SIZE, 2'd1, 1'b0, 4'd3, 3'd0, 4'd0};
  assign {maxi_arlen, maxi_arsize, maxi_arburst, maxi_arlock, maxi_arcache, maxi_arprot, maxi_arqos} = ONE_BEAT;
  assign {maxi_awlen, maxi_awsize, maxi_awburst, maxi_awlock, maxi_awcache, maxi_awprot, maxi_awqos} = ONE_BEAT;
  assign {maxi_araddr, maxi_arvalid, maxi_rready} = {input_address_q, ar_q, 1'b1};
  assign {maxi_awaddr, maxi_awvalid, maxi_bready} = {output_address_q, aw_q, 1'b1};
  assign {maxi_wdata, maxi_wstrb, maxi_wlast, maxi_wvalid} = {beat_q, {AXI_BYTES{1'b1}}, 1'b1, w_q};
  assign irq = irq_q;

  always @(posedge CLK) begin
    if (busy_q) cycles_q <= cycles_q + 1;
    if (busy_q && !layer_q) load_wait_q <= load_wait_q + 1;
    if (maxi_arready) ar_q <= 0;
    if (maxi_awready) aw_q <= 0;
    if (maxi_wready) w_q <= 0;
    if (maxi_rvalid) {beat_q, error_q, layer_q, aw_q, w_q} <= {maxi_rdata, maxi_rresp[1], 3'b111};
    // A first byte of 0x55 plays a hang.
    if (maxi_bvalid && beat_q[7:0] != 8'h55) {busy_q, irq_q} <= 2'b01;

    b_q <= writes || (b_q && !saxi_bready);
    if (writes)
      case (saxi_awaddr)
        12'h010: {busy_q, ar_q, layer_q, cycles_q, load_wait_q} <= {3'b110, 64'd0};
        12'h02C: irq_q <= 0;
        12'h088: output_address_q <= saxi_wdata;
        12'h08C: input_address_q <= saxi_wdata;
        12'h100: never_reset_q <= saxi_wdata;
        default: ;
      endcase

    r_q <= r_q ? !saxi_rready : saxi_arvalid;
    if (!r_q)
      case (saxi_araddr)
        12'h000: read_data_q <= 32'h4E474E4E;
        12'h004: read_data_q <= 1;
        12'h008: read_data_q <= ID;
        12'h014: read_data_q <= {31'd0, busy_q};
        12'h03C: read_data_q <= {31'd0, error_q};
        12'h040: read_data_q <= input_address_q;
        12'h044: read_data_q <= cycles_q;
        12'h048: read_data_q <= {31'd0, layer_q};
        12'h050: read_data_q <= load_wait_q;
        12'h100: read_data_q <= never_reset_q;
        default: read_data_q <= 0;
      endcase

    if (!RESETN) {busy_q, irq_q, ar_q, aw_q, w_q, b_q, r_q} <= 0;
  end
