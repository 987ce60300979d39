`default_nettype none
// A bundle's accelerator on three pins, with a register on each input and output in place of memory.
module routed_accelerator #(
  parameter int SWITCHES = 1
) (
  input  logic clk_i,
  input  logic serial_i,
  output logic parity_o
);
  localparam int INPUTS = 188 + SWITCHES;

  logic [INPUTS-1:0] inputs_q;
  logic [306:0] outputs, outputs_q;

  accelerator accelerator (
    .clk_i,
    .rst_i             (inputs_q[0]),
    .bus_valid_i       (inputs_q[1]),
    .bus_write_i       (inputs_q[2]),
    .bus_address_i     (inputs_q[3+:12]),
    .bus_data_i        (inputs_q[15+:32]),
    .memory_ready_i    (inputs_q[47]),
    .response_valid_i  (inputs_q[48+:4]),
    .response_write_i  (inputs_q[52+:4]),
    .response_refused_i(inputs_q[56+:4]),
    .response_data_i   (inputs_q[60+:128]),
    .switches_i        (inputs_q[188+:SWITCHES]),
    .busy_o            (outputs[0]),
    .step_o            (outputs[1]),
    .bus_ready_o       (outputs[2]),
    .bus_data_o        (outputs[3+:32]),
    .memory_request_o  (outputs[35+:4]),
    .memory_write_o    (outputs[39+:4]),
    .memory_size_o     (outputs[43+:8]),
    .memory_address_o  (outputs[51+:128]),
    .memory_data_o     (outputs[179+:128])
  );

  always_ff @(posedge clk_i) {inputs_q, outputs_q} <= {inputs_q[INPUTS-2:0], serial_i, outputs};
  assign parity_o = ^outputs_q;
endmodule
