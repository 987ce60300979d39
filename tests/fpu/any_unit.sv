`default_nettype none
// Gives every unit the same ports. units.py defines the macros from the table of hls/float_units.c,
// so Verilator objects if that has a port or a width wrong.
module any_unit (
  input  logic        clk_i,
  input  logic        advance_i,
  input  logic [63:0] a_i,
  input  logic [63:0] b_i,
  input  logic [63:0] c_i,
  input  logic [ 7:0] mode_i,
  output logic [63:0] result_o,
  output logic [ 4:0] exceptions_o
);
  logic [`RESULT_BITS-1:0] result;
  `MODULE #(`PARAMETERS) unit (.clk_i, .advance_i, `INPUTS, .result_o(result), .exceptions_o);
  assign result_o = 64'(result);

  wire unused = ^{a_i, b_i, c_i, mode_i};
endmodule
