`default_nettype none
// One cell of a CCA: logic and, if ARITHMETIC, also sums and comparisons, which share one adder.
module veal_cell #(
  parameter bit ARITHMETIC = 1'b1
) (
  input  logic [ 2:0] code_i,
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] result_o
);
  logic [31:0] code, logical, sum;
  logic subtracts, carry, holds;

  assign code = 32'(code_i);
  assign subtracts = code_i[2];
  assign logical = code_i[1] ? a_i ^ b_i : code_i[0] ? a_i | b_i : a_i & b_i;
  assign {carry, sum} = 33'(a_i) + {1'b0, b_i ^ {32{subtracts}}} + 33'(subtracts);
  assign holds = code == veal_pkg::OP_EQ ? a_i == b_i
      : carry ^ (code == veal_pkg::OP_ULT || a_i[31] == b_i[31]);
  assign result_o = !ARITHMETIC || code <= veal_pkg::OP_XOR ? logical
      : code <= veal_pkg::OP_SUB ? sum : 32'(holds);
endmodule
