`default_nettype none
// A bundle's accelerator on a development board. The program runs on the host, which rings the
// doorbell and serves the cache's lines over a serial link: see docs/link.md. Clock, reset, pins and
// switches are the chip's business, so there is no vendor's cell here.
module board #(
  parameter int CLOCK_HZ    = 50_000_000,
  parameter int BAUD        = 1_000_000,
  parameter int CACHE_BYTES = 16384,
  parameter int SWITCHES    = 1
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                uart_rx_i,
  input  logic [SWITCHES-1:0] switches_i,
  output logic                uart_tx_o,
  output logic                busy_o
);
  localparam int CLOCKS_PER_BIT = (CLOCK_HZ + BAUD / 2) / BAUD;

  if (CLOCKS_PER_BIT < 4 || CACHE_BYTES < 64 || CACHE_BYTES != 1 << $clog2(CACHE_BYTES)) begin : misfit
    $error("a bit takes four clocks at least, and the cache's size is a power of two from 64 up");
  end

  logic receive_valid, send_valid, send_ready, opens, request_valid, request_ready, reply_valid;
  logic [7:0] received, to_send, request, reply;

  // Each session starts with a reset of all but the link itself.
  logic session_rst_q;
  always_ff @(posedge clk_i) session_rst_q <= rst_i || opens;

  uart_receiver #(
    .CLOCKS_PER_BIT(CLOCKS_PER_BIT)
  ) receiver (
    .clk_i,
    .rst_i,
    .line_i (uart_rx_i),
    .valid_o(receive_valid),
    .data_o (received)
  );

  uart_transmitter #(
    .CLOCKS_PER_BIT(CLOCKS_PER_BIT)
  ) transmitter (
    .clk_i,
    .rst_i,
    .valid_i(send_valid),
    .ready_o(send_ready),
    .data_i (to_send),
    .line_o (uart_tx_o)
  );

  link_frames frames (
    .clk_i,
    .rst_i,
    .receive_valid_i(receive_valid),
    .receive_i      (received),
    .send_valid_o   (send_valid),
    .send_ready_i   (send_ready),
    .send_o         (to_send),
    .open_o         (opens),
    .request_valid_o(request_valid),
    .request_ready_i(request_ready),
    .request_o      (request),
    .reply_valid_i  (reply_valid),
    .reply_i        (reply),
    .idle_i         (request_ready)
  );

  logic valid, ready, write;
  logic [12:0] address;
  logic [31:0] written, read;

  link_commands commands (
    .clk_i,
    .rst_i          (session_rst_q),
    .request_valid_i(request_valid),
    .request_ready_o(request_ready),
    .request_i      (request),
    .reply_valid_o  (reply_valid),
    .reply_o        (reply),
    .bus_valid_o    (valid),
    .bus_ready_i    (ready),
    .bus_write_o    (write),
    .bus_address_o  (address),
    .bus_data_o     (written),
    .bus_data_i     (read)
  );

  logic bus_valid, bus_ready, busy, step, settled, paused, fetch, evict, beat, done;
  logic [31:0] bus_data, beat_data;
  logic [26:0] line;
  logic [3:0] beat_dirty;

  always_ff @(posedge clk_i) busy_o <= !settled;

  link_registers #(
    .SWITCHES(SWITCHES)
  ) registers (
    .clk_i,
    .rst_i       (session_rst_q),
    .valid_i     (valid),
    .ready_o     (ready),
    .write_i     (write),
    .address_i   (address),
    .data_o      (read),
    .bus_valid_o (bus_valid),
    .bus_ready_i (bus_ready),
    .bus_data_i  (bus_data),
    .busy_i      (busy),
    .step_i      (step),
    .switches_i,
    .settled_i   (settled),
    .paused_i    (paused),
    .line_i      (line),
    .fetch_i     (fetch),
    .evict_i     (evict),
    .beat_o      (beat),
    .beat_data_i (beat_data),
    .beat_dirty_i(beat_dirty),
    .done_o      (done)
  );

  cached_accelerator #(
    .CACHE_BYTES(CACHE_BYTES),
    .SWITCHES   (SWITCHES)
  ) core (
    .clk_i,
    .rst_i        (session_rst_q),
    .switches_i,
    .busy_o       (busy),
    .step_o       (step),
    .settled_o    (settled),
    .paused_o     (paused),
    .bus_valid_i  (bus_valid),
    .bus_ready_o  (bus_ready),
    .bus_write_i  (write),
    .bus_address_i(address[11:0]),
    .bus_data_i   (written),
    .bus_data_o   (bus_data),
    .line_o       (line),
    .fetch_o      (fetch),
    .evict_o      (evict),
    .beat_i       (beat),
    .beat_data_i  (written),
    .beat_data_o  (beat_data),
    .beat_dirty_o (beat_dirty),
    .done_i       (done),
    .readable_i   ((written & link_pkg::DONE_READABLE) != '0),
    .writable_i   ((written & link_pkg::DONE_WRITABLE) != '0)
  );
endmodule
