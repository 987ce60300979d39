`default_nettype none
// A bundle's accelerator beside a hard ARM core: its registers on an AXI4-Lite slave, and its memory
// behind an AXI4 master. The ports have the names from which FPGA tools infer the two interfaces.
// `binhls export` generates bundle_pkg.
module axi_accelerator #(
  parameter int         CACHE_BYTES = 16384,     // a power of two, from 64 up
  parameter logic [3:0] AXI_CACHE   = 4'b1111,   // with AXI_USER, asks a Zynq-7000 for coherence
  parameter logic [4:0] AXI_USER    = 5'b00001,
  parameter logic [2:0] AXI_PROT    = 3'b000
) (
  input  logic        aclk,
  input  logic        aresetn,
  // The registers.
  input  logic        s_axi_awvalid,
  output logic        s_axi_awready,
  input  logic [11:0] s_axi_awaddr,
  input  logic        s_axi_wvalid,
  output logic        s_axi_wready,
  input  logic [31:0] s_axi_wdata,
  input  logic [ 3:0] s_axi_wstrb,
  output logic        s_axi_bvalid,
  input  logic        s_axi_bready,
  output logic [ 1:0] s_axi_bresp,
  input  logic        s_axi_arvalid,
  output logic        s_axi_arready,
  input  logic [11:0] s_axi_araddr,
  output logic        s_axi_rvalid,
  input  logic        s_axi_rready,
  output logic [31:0] s_axi_rdata,
  output logic [ 1:0] s_axi_rresp,
  // Memory.
  output logic        m_axi_awvalid,
  input  logic        m_axi_awready,
  output logic        m_axi_awid,
  output logic [31:0] m_axi_awaddr,
  output logic [ 7:0] m_axi_awlen,
  output logic [ 2:0] m_axi_awsize,
  output logic [ 1:0] m_axi_awburst,
  output logic [ 3:0] m_axi_awcache,
  output logic [ 2:0] m_axi_awprot,
  output logic [ 4:0] m_axi_awuser,
  output logic        m_axi_wvalid,
  input  logic        m_axi_wready,
  output logic [31:0] m_axi_wdata,
  output logic [ 3:0] m_axi_wstrb,
  output logic        m_axi_wlast,
  input  logic        m_axi_bvalid,
  output logic        m_axi_bready,
  input  logic        m_axi_bid,
  input  logic [ 1:0] m_axi_bresp,
  output logic        m_axi_arvalid,
  input  logic        m_axi_arready,
  output logic        m_axi_arid,
  output logic [31:0] m_axi_araddr,
  output logic [ 7:0] m_axi_arlen,
  output logic [ 2:0] m_axi_arsize,
  output logic [ 1:0] m_axi_arburst,
  output logic [ 3:0] m_axi_arcache,
  output logic [ 2:0] m_axi_arprot,
  output logic [ 4:0] m_axi_aruser,
  input  logic        m_axi_rvalid,
  output logic        m_axi_rready,
  input  logic        m_axi_rid,
  input  logic [31:0] m_axi_rdata,
  input  logic [ 1:0] m_axi_rresp,
  input  logic        m_axi_rlast
);
  localparam logic [2:0] WORDS = 3'd2;
  localparam logic [1:0] INCREMENTING = 2'b01;

  assign {m_axi_awid, m_axi_awsize, m_axi_awburst} = {1'b0, WORDS, INCREMENTING};
  assign {m_axi_arid, m_axi_arsize, m_axi_arburst} = {1'b0, WORDS, INCREMENTING};
  assign {m_axi_awcache, m_axi_awprot, m_axi_awuser} = {AXI_CACHE, AXI_PROT, AXI_USER};
  assign {m_axi_arcache, m_axi_arprot, m_axi_aruser} = {AXI_CACHE, AXI_PROT, AXI_USER};

  logic clk_i, rst_i, settled, write_failed;
  logic unused_ids, unused_busy, unused_step, unused_paused;

  assign clk_i = aclk;
  assign rst_i = !aresetn;
  assign unused_ids = m_axi_bid || m_axi_rid;

  logic bus_valid, bus_ready, bus_write;
  logic [11:0] bus_address;
  logic [31:0] written, read;

  axi_registers registers (
    .settled_i     (settled),
    .write_failed_i(write_failed),
    .bus_valid_o   (bus_valid),
    .bus_ready_i   (bus_ready),
    .bus_write_o   (bus_write),
    .bus_address_o (bus_address),
    .bus_data_o    (written),
    .bus_data_i    (read),
    .*
  );

  logic fetch, evict, beat, done, readable, writable;
  logic [26:0] line;
  logic [31:0] fetched, evicted;
  logic [3:0] dirty;

  cached_accelerator #(
    .CACHE_BYTES(CACHE_BYTES),
    .SWITCHES   (bundle_pkg::SWITCHES)
  ) core (
    .clk_i,
    .rst_i,
    .switches_i   (bundle_pkg::SWITCHES_OFF),
    .busy_o       (unused_busy),
    .step_o       (unused_step),
    .settled_o    (settled),
    .paused_o     (unused_paused),
    .bus_valid_i  (bus_valid),
    .bus_ready_o  (bus_ready),
    .bus_write_i  (bus_write),
    .bus_address_i(bus_address),
    .bus_data_i   (written),
    .bus_data_o   (read),
    .line_o       (line),
    .fetch_o      (fetch),
    .evict_o      (evict),
    .beat_i       (beat),
    .beat_data_i  (fetched),
    .beat_data_o  (evicted),
    .beat_dirty_o (dirty),
    .done_i       (done),
    .readable_i   (readable),
    .writable_i   (writable)
  );

  axi_lines #(
    .RANGES  (bundle_pkg::RANGES),
    .FIRST   (bundle_pkg::FIRST),
    .LAST    (bundle_pkg::LAST),
    .WRITABLE(bundle_pkg::WRITABLE)
  ) lines (
    .write_failed_o(write_failed),
    .line_i        (line),
    .fetch_i       (fetch),
    .evict_i       (evict),
    .beat_o        (beat),
    .beat_data_o   (fetched),
    .beat_data_i   (evicted),
    .beat_dirty_i  (dirty),
    .done_o        (done),
    .readable_o    (readable),
    .writable_o    (writable),
    .*
  );
endmodule
