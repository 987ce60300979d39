`default_nettype none
// Converts a word. Bits 5 to 0 of mode_i say how many of its bits are fraction, from 0 to 32, and
// bit 6 that it is signed. Latency 2.
module fpu_from_integer #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  logic [               31:0] a_i,
  input  logic [                6:0] mode_i,
  output logic [EXPONENT+FRACTION:0] result_o,
  output logic [                4:0] exceptions_o
);
  localparam int BIAS = (1 << EXPONENT - 1) - 1;

  wire is_negative = mode_i[6] && a_i[31];
  wire [31:0] magnitude = (a_i ^ {32{is_negative}}) + 32'(is_negative);

  logic [31:0] normal;
  logic [EXPONENT-1:0] exponent;
  logic sign_q;
  fpu_normalise #(.WIDTH(32), .EXPONENT(EXPONENT)) normalise (
    .clk_i, .advance_i, .value_i(magnitude),
    .exponent_i(EXPONENT'(BIAS + 31) - EXPONENT'(mode_i[5:0])), .value_o(normal),
    .exponent_o(exponent)
  );
  always_ff @(posedge clk_i) if (advance_i) sign_q <= is_negative;

  // Zero has no leading one, so it is packed as a subnormal.
  wire [FRACTION+33:0] padded = {normal, (FRACTION + 2)'(0)};
  fpu_round #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(6'b0), .sign_i(sign_q), .exponent_i({1'b0, exponent}),
    .digits_i({padded[FRACTION+33:32], padded[31:0] != '0}), .result_o, .exceptions_o
  );
endmodule
