`default_nettype none
// Each AXI access reaches the accelerator once, but for a partial write or a status read that is
// given up, and gets one response that holds until it is taken. The status is not read while the
// cache is unsettled, and it shows a write that failed.
module axi_registers_proof (
  input logic       clk_i, settles_i, write_failed_i, bus_ready_i, status_i, whole_i,
  input logic       s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
  input logic [1:0] answer_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic awready, wready, arready, bvalid, rvalid, valid, write;
  logic [1:0] bresp;
  logic [11:0] address;
  logic [31:0] rdata;
  logic settled_q, owes_write_q, owes_read_q, status_q, whole_q, reached_q, failed_q;
  logic [31:0] expected_q;

  axi_registers #(.WAIT_BITS(2)) unit (
    .rst_i(first_q), .settled_i(settled_q), .s_axi_awready(awready), .s_axi_awaddr(12'h400),
    .s_axi_wready(wready), .s_axi_wdata(32'b0), .s_axi_wstrb({3'b111, whole_i}), .s_axi_bvalid(bvalid),
    .s_axi_bresp(bresp), .s_axi_arready(arready), .s_axi_araddr(status_i ? 12'h4 : 12'h0),
    .s_axi_rvalid(rvalid), .s_axi_rdata(rdata), .s_axi_rresp(), .bus_valid_o(valid),
    .bus_write_o(write), .bus_address_o(address), .bus_data_o(), .bus_data_i(32'(answer_i)), .*
  );

  logic answered, waited_aw_q, waited_w_q, waited_ar_q, waited_b_q, waited_r_q;
  assign answered = valid && bus_ready_i;

  always_ff @(posedge clk_i) begin
    // Only a write starts a run.
    settled_q <= (settled_q || settles_i) && !(answered && write);
    {waited_aw_q, waited_w_q} <= {s_axi_awvalid && !awready, s_axi_wvalid && !wready};
    {waited_ar_q, waited_b_q} <= {s_axi_arvalid && !arready, bvalid && !s_axi_bready};
    waited_r_q <= rvalid && !s_axi_rready;
    if (awready || arready) begin
      {owes_write_q, owes_read_q, whole_q, status_q} <= {awready, arready, whole_i, status_i};
      {reached_q, expected_q} <= '0;
    end
    if (answered) {reached_q, expected_q} <= {1'b1, 32'(answer_i) | 32'(status_q && failed_q) << 9};
    if (answered && owes_read_q && status_q) failed_q <= 1'b0;
    if (write_failed_i) failed_q <= 1'b1;
    if (bvalid && s_axi_bready) owes_write_q <= 1'b0;
    if (rvalid && s_axi_rready) owes_read_q <= 1'b0;
    if (first_q) {owes_write_q, owes_read_q, failed_q, waited_b_q, waited_r_q} <= '0;
  end

  always_comb
    if (!first_q) begin
      assume (({waited_aw_q, waited_w_q, waited_ar_q} & ~{s_axi_awvalid, s_axi_wvalid, s_axi_arvalid}) == '0);

      if (awready || wready) assert (awready && wready && s_axi_awvalid && s_axi_wvalid);
      if (arready) assert (s_axi_arvalid);
      if (awready || arready) assert (!owes_write_q && !owes_read_q);
      if (valid) assert (!reached_q && (write ? owes_write_q && whole_q : owes_read_q));
      if (valid) assert (address == (write ? 12'h400 : status_q ? 12'h4 : 12'h0));
      if (valid && !write && status_q) assert (settled_q);
      if (bvalid) assert (owes_write_q && reached_q == whole_q && bresp == {!whole_q, 1'b0});
      if (rvalid) assert (owes_read_q && (reached_q || status_q) && rdata == expected_q);
      assert ((bvalid || !waited_b_q) && (rvalid || !waited_r_q));
    end
endmodule
