`default_nettype none
// Converts to a format with less range and fewer digits. Latency 2.
module fpu_narrow #(
  parameter int EXPONENT        = 11,
  parameter int FRACTION        = 52,
  parameter int RESULT_EXPONENT = 8,
  parameter int RESULT_FRACTION = 23
) (
  input  logic                                     clk_i,
  input  logic                                     advance_i,
  input  logic [              EXPONENT+FRACTION:0] a_i,
  output logic [RESULT_EXPONENT+RESULT_FRACTION:0] result_o,
  output logic [                              4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam int LESS_BIAS = (1 << EXPONENT - 1) - (1 << RESULT_EXPONENT - 1);
  localparam int DIGITS = RESULT_FRACTION + 3;

  fpu_pkg::class_t a_class;
  logic [EXPONENT-1:0] a_exponent;
  logic [FRACTION:0] a_significand;
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_a (
    .magnitude_i(a_i[SIGN-1:0]), .class_o(a_class), .exponent_o(a_exponent),
    .significand_o(a_significand)
  );

  fpu_pkg::verdict_t verdict, verdict_q;
  assign verdict.makes_nan  = 1'b0;
  assign verdict.passes_nan = a_class.nan;
  assign verdict.infinite   = a_class.infinite;
  assign verdict.zero       = a_class.zero;
  assign verdict.signalled  = a_class.signals;
  assign verdict.by_zero    = 1'b0;

  wire [EXPONENT:0] exponent = {1'b0, a_exponent} - (EXPONENT + 1)'(LESS_BIAS);
  wire [EXPONENT:0] shortfall = (EXPONENT + 1)'(LESS_BIAS + 1) - {1'b0, a_exponent};
  // A NaN's fraction is cut short, not rounded.
  wire guard = a_significand[FRACTION-RESULT_FRACTION-1] && !a_class.nan;
  wire sticky = a_significand[FRACTION-RESULT_FRACTION-2:0] != '0;

  logic sign_q;
  logic [RESULT_EXPONENT:0] exponent_q;
  logic [DIGITS-1:0] digits_q, digits;
  always_ff @(posedge clk_i)
    if (advance_i) begin
      verdict_q  <= verdict;
      sign_q     <= a_i[SIGN];
      exponent_q <= {exponent[EXPONENT:RESULT_EXPONENT] != '0, exponent[RESULT_EXPONENT-1:0]};
      digits_q   <= {a_significand[FRACTION-:RESULT_FRACTION+1], guard, sticky};
    end

  fpu_shift_right #(.WIDTH(DIGITS), .PLACES(EXPONENT)) denormalise (
    .clk_i, .advance_i, .places_i(shortfall[EXPONENT] ? '0 : shortfall[EXPONENT-1:0]),
    .value_i(digits_q), .value_o(digits)
  );
  fpu_round #(.EXPONENT(RESULT_EXPONENT), .FRACTION(RESULT_FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(verdict_q), .sign_i(sign_q), .exponent_i(exponent_q),
    .digits_i(digits), .result_o, .exceptions_o
  );
endmodule
