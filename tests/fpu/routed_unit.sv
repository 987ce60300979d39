`default_nettype none
// A unit between registers, on four pins. Its inputs have a clock of their own, so that the router
// reports the paths from them apart from the rest.
module routed_unit (
  input  logic clk_i,
  input  logic caller_clk_i,
  input  logic serial_i,
  output logic parity_o
);
  logic [200:0] inputs_q;
  logic [68:0] outputs, outputs_q;

  any_unit unit (
    .clk_i, .advance_i(inputs_q[0]), .mode_i(inputs_q[8:1]), .a_i(inputs_q[9+:64]),
    .b_i(inputs_q[73+:64]), .c_i(inputs_q[137+:64]), .result_o(outputs[63:0]),
    .exceptions_o(outputs[68:64])
  );

  always_ff @(posedge caller_clk_i) inputs_q <= {inputs_q[199:0], serial_i};
  always_ff @(posedge clk_i) outputs_q <= outputs;
  assign parity_o = ^outputs_q;
endmodule
