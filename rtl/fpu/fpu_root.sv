`default_nettype none
// The square root of a. Latency 8 for singles and 12 for doubles. It is never out of range.
module fpu_root #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  logic [EXPONENT+FRACTION:0] a_i,
  output logic [EXPONENT+FRACTION:0] result_o,
  output logic [                4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam int BIAS = (1 << EXPONENT - 1) - 1;
  localparam int STEPS = (FRACTION + 16) / 14;

  fpu_pkg::class_t a_class;
  logic [EXPONENT-1:0] a_exponent;
  logic [FRACTION:0] a_significand;
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_a (
    .magnitude_i(a_i[SIGN-1:0]), .class_o(a_class), .exponent_o(a_exponent),
    .significand_o(a_significand)
  );

  fpu_pkg::verdict_t verdict, last_verdict;
  assign verdict.makes_nan  = a_i[SIGN] && !a_class.zero && !a_class.nan;
  assign verdict.passes_nan = a_class.nan;
  assign verdict.infinite   = a_class.infinite;
  assign verdict.zero       = a_class.zero;
  assign verdict.signalled  = a_class.signals;
  assign verdict.by_zero    = 1'b0;

  // With a second bias the exponent can be halved. If it is odd, the significand is doubled.
  logic [FRACTION:0] significand;
  logic [EXPONENT:0] doubled;
  fpu_normalise #(.WIDTH(FRACTION + 1), .EXPONENT(EXPONENT + 1)) normalise (
    .clk_i, .advance_i, .value_i(a_significand),
    .exponent_i({1'b0, a_exponent} + (EXPONENT + 1)'(BIAS)), .value_o(significand),
    .exponent_o(doubled)
  );

  logic [FRACTION+3:0] root;
  logic [FRACTION-1:0] payload;
  fpu_quotient #(.ROOT(1), .FRACTION(FRACTION), .STEPS(STEPS)) extract (
    .clk_i, .advance_i, .dividend_i({1'b0, significand} << doubled[0]), .divisor_i(significand),
    .result_o(root), .payload_o(payload)
  );
  wire [FRACTION+2:0] digits = {root[FRACTION+3:2], root[1:0] != '0};

  logic [EXPONENT-1:0] exponent;
  logic last_sign;
  fpu_delay #(.WIDTH(EXPONENT), .CYCLES(2 + 2 * STEPS)) halved (
    .clk_i, .advance_i, .value_i(doubled[EXPONENT:1]), .value_o(exponent)
  );
  fpu_delay #(.WIDTH($bits(verdict) + 1), .CYCLES(3 + 2 * STEPS)) settled (
    .clk_i, .advance_i, .value_i({verdict, a_i[SIGN]}), .value_o({last_verdict, last_sign})
  );
  fpu_round #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(last_verdict), .sign_i(last_sign), .exponent_i({1'b0, exponent}),
    .digits_i(last_verdict.passes_nan ? {1'b1, payload, 2'b0} : digits), .result_o, .exceptions_o
  );
endmodule
