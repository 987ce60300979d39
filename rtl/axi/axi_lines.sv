`default_nettype none
// Moves the cache's lines in AXI4 bursts, one at a time. Lines are aligned, so no burst crosses 4 KB.
//
// Loads may be speculative and must not reach a device, so a line outside the memory ranges is
// refused without a burst. So is one whose read fails.
//
// A line is written in two bursts. A Zynq-7000's coherent port can corrupt the core's cache on a
// write of 32 bytes with some strobes low (UG585, "ACP Limitations").
module axi_lines #(
  parameter int                   RANGES   = 1,
  parameter logic [RANGES*32-1:0] FIRST    = 32'h0000_0000,
  parameter logic [RANGES*32-1:0] LAST     = 32'h0fff_ffff,
  parameter logic [RANGES-1:0]    WRITABLE = 1'b1
) (
  input  logic        clk_i,
  input  logic        rst_i,
  output logic        write_failed_o,
  // The cache, as in cache_lines.
  input  logic [26:0] line_i,
  input  logic        fetch_i,
  input  logic        evict_i,
  output logic        beat_o,
  output logic [31:0] beat_data_o,
  input  logic [31:0] beat_data_i,
  input  logic [ 3:0] beat_dirty_i,
  output logic        done_o,
  output logic        readable_o,
  output logic        writable_o,
  // Memory.
  output logic        m_axi_awvalid,
  input  logic        m_axi_awready,
  output logic [31:0] m_axi_awaddr,
  output logic [ 7:0] m_axi_awlen,
  output logic        m_axi_wvalid,
  input  logic        m_axi_wready,
  output logic [31:0] m_axi_wdata,
  output logic [ 3:0] m_axi_wstrb,
  output logic        m_axi_wlast,
  input  logic        m_axi_bvalid,
  output logic        m_axi_bready,
  input  logic [ 1:0] m_axi_bresp,
  output logic        m_axi_arvalid,
  input  logic        m_axi_arready,
  output logic [31:0] m_axi_araddr,
  output logic [ 7:0] m_axi_arlen,
  input  logic        m_axi_rvalid,
  output logic        m_axi_rready,
  input  logic [31:0] m_axi_rdata,
  input  logic [ 1:0] m_axi_rresp,
  input  logic        m_axi_rlast
);
  localparam logic [1:0] OKAY = 2'b00;

  typedef enum logic [2:0] {
    IDLE,
    READ,
    WRITE,
    AWAIT_RESPONSE,
    DONE
  } state_e;

  state_e state_q;
  logic [1:0] beats_q;
  logic second_half_q;
  logic [RANGES-1:0] in_range;

  for (genvar range = 0; range < RANGES; range++) begin : ranges
    assign in_range[range] = m_axi_araddr - FIRST[range*32+:32] <= LAST[range*32+:32] - FIRST[range*32+:32];
  end

  assign m_axi_araddr = {line_i, 5'b0};
  assign m_axi_arlen = 8'd7;
  assign m_axi_rready = state_q == READ;
  assign m_axi_awaddr = {line_i, second_half_q, 4'b0};
  assign m_axi_awlen = 8'd3;
  assign m_axi_wvalid = state_q == WRITE;
  assign m_axi_wdata = beat_data_i;
  assign m_axi_wstrb = beat_dirty_i;
  assign m_axi_wlast = beats_q == '1;
  assign m_axi_bready = state_q == AWAIT_RESPONSE;

  assign beat_o = (m_axi_rvalid && m_axi_rready) || (m_axi_wvalid && m_axi_wready);
  assign beat_data_o = m_axi_rdata;
  assign done_o = state_q == DONE;
  assign write_failed_o = m_axi_bvalid && m_axi_bready && m_axi_bresp != OKAY;

  always_ff @(posedge clk_i) begin
    if (m_axi_arready) m_axi_arvalid <= 1'b0;
    if (m_axi_awready) m_axi_awvalid <= 1'b0;

    unique case (state_q)
      READ:
      if (m_axi_rvalid) begin
        if (m_axi_rresp != OKAY) {readable_o, writable_o} <= '0;
        if (m_axi_rlast) state_q <= DONE;
      end
      WRITE:
      if (m_axi_wready) begin
        beats_q <= beats_q + 1'b1;
        if (m_axi_wlast) state_q <= AWAIT_RESPONSE;
      end
      AWAIT_RESPONSE:
      if (m_axi_bvalid) begin
        second_half_q <= 1'b1;
        m_axi_awvalid <= !second_half_q;
        state_q <= second_half_q ? DONE : WRITE;
      end
      DONE: state_q <= IDLE;
      default: begin
        {beats_q, second_half_q} <= '0;
        readable_o <= in_range != '0;
        writable_o <= (in_range & WRITABLE) != '0;
        if (fetch_i) {state_q, m_axi_arvalid} <= in_range != '0 ? {READ, 1'b1} : {DONE, 1'b0};
        if (evict_i) {state_q, m_axi_awvalid} <= {WRITE, 1'b1};
      end
    endcase
    if (rst_i) {state_q, m_axi_arvalid, m_axi_awvalid} <= {IDLE, 2'b00};
  end
endmodule
