`default_nettype none
// Every burst lies in a range and within 4 KB, has the beats that it announces, and holds until it is
// taken. A line is done after all its words, or after none if it is outside the range.
module axi_lines_proof (
  input logic       clk_i, m_axi_awready, m_axi_wready, m_axi_arready, answers_i, starts_i, evicts_i,
  input logic [8:0] line_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic beat, done, readable, awvalid, wvalid, wlast, bvalid, bready, arvalid, rvalid, rready;
  logic [31:0] awaddr, araddr;
  logic [7:0] awlen, arlen;
  logic [8:0] line_q;
  logic [3:0] beats_q, reads_owed_q;
  logic fetch_q, evict_q, addressed_q, written_q, mapped, waited_aw_q, waited_w_q, waited_ar_q;

  assign mapped = line_q >= 9'h20 && line_q < 9'h120;
  assign rvalid = reads_owed_q != '0 && answers_i;
  assign bvalid = addressed_q && written_q && answers_i;

  axi_lines #(.FIRST(32'h400), .LAST(32'h23ff)) unit (
    .rst_i(first_q), .write_failed_o(), .line_i(27'(line_q)), .fetch_i(fetch_q), .evict_i(evict_q),
    .beat_o(beat), .beat_data_o(), .beat_data_i(32'b0), .beat_dirty_i(4'b0), .done_o(done),
    .readable_o(readable), .writable_o(), .m_axi_awvalid(awvalid), .m_axi_awaddr(awaddr),
    .m_axi_awlen(awlen), .m_axi_wvalid(wvalid), .m_axi_wdata(), .m_axi_wstrb(), .m_axi_wlast(wlast),
    .m_axi_bvalid(bvalid), .m_axi_bready(bready), .m_axi_bresp(2'b0), .m_axi_arvalid(arvalid),
    .m_axi_araddr(araddr), .m_axi_arlen(arlen), .m_axi_rvalid(rvalid), .m_axi_rready(rready),
    .m_axi_rdata(32'b0), .m_axi_rresp(2'b0), .m_axi_rlast(reads_owed_q == 4'd1), .*
  );

  logic second_q;

  always_ff @(posedge clk_i) begin
    {waited_aw_q, waited_w_q} <= {awvalid && !m_axi_awready, wvalid && !m_axi_wready};
    waited_ar_q <= arvalid && !m_axi_arready;
    beats_q <= beats_q + beat;
    if (arvalid && m_axi_arready) reads_owed_q <= arlen + 1'b1;
    if (rvalid && rready) reads_owed_q <= reads_owed_q - 1'b1;
    if (awvalid && m_axi_awready) addressed_q <= 1'b1;
    if (wvalid && m_axi_wready && wlast) written_q <= 1'b1;
    if (bvalid && bready) {addressed_q, written_q, second_q} <= 3'b001;
    if (!fetch_q && !evict_q) begin
      {fetch_q, evict_q} <= {starts_i && !evicts_i, starts_i && evicts_i};
      {line_q, beats_q, second_q} <= {line_i, 5'b0};
    end
    if (done) {fetch_q, evict_q} <= '0;
    if (first_q) {fetch_q, evict_q, reads_owed_q, addressed_q, written_q} <= '0;
    if (first_q) {waited_aw_q, waited_w_q, waited_ar_q} <= '0;
  end

  always_comb
    if (!first_q) begin
      if (evict_q) assume (mapped);

      if (arvalid) assert (fetch_q && mapped && reads_owed_q == '0 && araddr == 32'(line_q) << 5);
      if (arvalid) assert (araddr[11:0] + 4 * arlen < 4096);
      if (awvalid) assert (evict_q && !addressed_q && awaddr == 32'({line_q, second_q, 4'b0}));
      if (awvalid) assert (awaddr[11:0] + 4 * awlen < 4096);
      if (wvalid) assert (evict_q && !written_q && wlast == (beats_q[1:0] == awlen));
      if (done) assert ((fetch_q || evict_q) && beats_q == (mapped ? 4'd8 : 4'd0) && !addressed_q);
      if (done && fetch_q) assert (readable == mapped);
      assert (({waited_aw_q, waited_w_q, waited_ar_q} & ~{awvalid, wvalid, arvalid}) == '0);
    end
endmodule
