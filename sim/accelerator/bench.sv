`default_nettype none
// Registers the accelerator's inputs. Verilator then has no logic that hangs on a top-level input,
// which it would evaluate on every call, so each signal is computed once in a cycle.
module bench (
  input  logic         clk_i,
  input  logic         rst_i,
  output logic         busy_o,
  output logic         step_o,
  input  logic         bus_valid_i,
  output logic         bus_ready_o,
  input  logic         bus_write_i,
  input  logic [ 11:0] bus_address_i,
  input  logic [ 31:0] bus_data_i,
  output logic [ 31:0] bus_data_o,
  input  logic         memory_ready_i,
  output logic [  3:0] memory_request_o,
  output logic [  3:0] memory_write_o,
  output logic [  7:0] memory_size_o,
  output logic [127:0] memory_address_o,
  output logic [127:0] memory_data_o,
  input  logic [  3:0] response_valid_i,
  input  logic [  3:0] response_write_i,
  input  logic [  3:0] response_refused_i,
  input  logic [127:0] response_data_i
);
  logic rst_q, bus_valid_q, bus_write_q, memory_ready_q;
  logic [11:0] bus_address_q;
  logic [31:0] bus_data_q;
  logic [3:0] response_valid_q, response_write_q, response_refused_q;
  logic [127:0] response_data_q;

  always_ff @(posedge clk_i) begin
    rst_q              <= rst_i;
    bus_valid_q        <= bus_valid_i;
    bus_write_q        <= bus_write_i;
    bus_address_q      <= bus_address_i;
    bus_data_q         <= bus_data_i;
    memory_ready_q     <= memory_ready_i;
    response_valid_q   <= response_valid_i;
    response_write_q   <= response_write_i;
    response_refused_q <= response_refused_i;
    response_data_q    <= response_data_i;
  end

  accelerator accelerator (
    .rst_i             (rst_q),
    .bus_valid_i       (bus_valid_q),
    .bus_write_i       (bus_write_q),
    .bus_address_i     (bus_address_q),
    .bus_data_i        (bus_data_q),
    .memory_ready_i    (memory_ready_q),
    .response_valid_i  (response_valid_q),
    .response_write_i  (response_write_q),
    .response_refused_i(response_refused_q),
    .response_data_i   (response_data_q),
    .switches_i        ('0),
    .*
  );
endmodule
