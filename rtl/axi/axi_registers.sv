`default_nettype none
// The accelerator's registers as an AXI4-Lite slave, one access at a time. A write of less than a
// word has no effect, and gets SLVERR.
//
// The status is read from the accelerator only once the cache has settled, so a final status means
// that the run's stores are in memory. It shows a fault if memory rejected any of them.
module axi_registers #(
  parameter int WAIT_BITS = $clog2(accelerator_pkg::STATUS_WAIT)
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        settled_i,
  input  logic        write_failed_i,
  // The core.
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
  // The accelerator.
  output logic        bus_valid_o,
  input  logic        bus_ready_i,
  output logic        bus_write_o,
  output logic [11:0] bus_address_o,
  output logic [31:0] bus_data_o,
  input  logic [31:0] bus_data_i
);
  localparam logic [1:0] OKAY = 2'b00, SLVERR = 2'b10;

  typedef enum logic [1:0] {
    IDLE,
    TAKE,
    ACCESS,
    RESPOND
  } state_e;

  state_e state_q;
  logic [WAIT_BITS-1:0] waited_q;
  logic partial_q, failed_q, reads_status, held_back, answered;

  assign s_axi_awready = state_q == TAKE && bus_write_o;
  assign s_axi_wready = s_axi_awready;
  assign s_axi_arready = state_q == TAKE && !bus_write_o;
  assign s_axi_bvalid = state_q == RESPOND && bus_write_o;
  assign s_axi_rvalid = state_q == RESPOND && !bus_write_o;
  assign s_axi_bresp = partial_q ? SLVERR : OKAY;
  assign s_axi_rresp = OKAY;
  assign s_axi_rdata = bus_data_o;

  assign reads_status = !bus_write_o && 32'(bus_address_o) == accelerator_pkg::STATUS;
  assign held_back = reads_status && !settled_i;
  assign answered = bus_valid_o && bus_ready_i;

  always_ff @(posedge clk_i) begin
    waited_q <= state_q == ACCESS ? waited_q + 1'b1 : '0;
    unique case (state_q)
      IDLE: begin
        bus_write_o <= s_axi_awvalid && s_axi_wvalid;
        if (s_axi_arvalid || (s_axi_awvalid && s_axi_wvalid)) state_q <= TAKE;
      end
      TAKE: begin
        bus_address_o <= bus_write_o ? s_axi_awaddr : s_axi_araddr;
        bus_data_o <= bus_write_o ? s_axi_wdata : '0;
        partial_q <= s_axi_wstrb != '1;
        state_q <= bus_write_o && s_axi_wstrb != '1 ? RESPOND : ACCESS;
      end
      ACCESS: begin
        bus_valid_o <= !answered && (bus_valid_o || !held_back);
        if (answered || (!bus_valid_o && held_back && waited_q == '1)) state_q <= RESPOND;
      end
      default: if (bus_write_o ? s_axi_bready : s_axi_rready) state_q <= IDLE;
    endcase

    if (answered) bus_data_o <= bus_data_i | (reads_status && failed_q ? accelerator_pkg::STATUS_FAULT : 0);
    if (answered && reads_status) failed_q <= 1'b0;
    if (write_failed_i) failed_q <= 1'b1;
    if (rst_i) {state_q, bus_valid_o, failed_q} <= {IDLE, 2'b00};
  end
endmodule
