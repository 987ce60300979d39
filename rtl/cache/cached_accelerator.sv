`default_nettype none
// A bundle's accelerator with its cache: what the board design and the AXI export have in common.
module cached_accelerator #(
  parameter int CACHE_BYTES = 16384,
  parameter int SWITCHES    = 1
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic [SWITCHES-1:0] switches_i,
  output logic                busy_o,
  output logic                step_o,
  output logic                settled_o,
  output logic                paused_o,
  // The registers, as in shell_control.
  input  logic                bus_valid_i,
  output logic                bus_ready_o,
  input  logic                bus_write_i,
  input  logic [        11:0] bus_address_i,
  input  logic [        31:0] bus_data_i,
  output logic [        31:0] bus_data_o,
  // Lines, as in cache_lines.
  output logic [        26:0] line_o,
  output logic                fetch_o,
  output logic                evict_o,
  input  logic                beat_i,
  input  logic [        31:0] beat_data_i,
  output logic [        31:0] beat_data_o,
  output logic [         3:0] beat_dirty_o,
  input  logic                done_i,
  input  logic                readable_i,
  input  logic                writable_i
);
  logic ready;
  logic [3:0] request, write, response_valid, response_write, response_refused;
  logic [7:0] size;
  logic [127:0] address, data, response_data;

  accelerator accelerator (
    .memory_ready_i    (ready),
    .memory_request_o  (request),
    .memory_write_o    (write),
    .memory_size_o     (size),
    .memory_address_o  (address),
    .memory_data_o     (data),
    .response_valid_i  (response_valid),
    .response_write_i  (response_write),
    .response_refused_i(response_refused),
    .response_data_i   (response_data),
    .*
  );

  cache #(
    .BYTES(CACHE_BYTES)
  ) cache (
    .busy_i            (busy_o),
    .memory_ready_o    (ready),
    .memory_request_i  (request),
    .memory_write_i    (write),
    .memory_size_i     (size),
    .memory_address_i  (address),
    .memory_data_i     (data),
    .response_valid_o  (response_valid),
    .response_write_o  (response_write),
    .response_refused_o(response_refused),
    .response_data_o   (response_data),
    .*
  );
endmodule
