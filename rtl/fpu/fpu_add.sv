`default_nettype none
// a + b, or a - b if mode_i is set. Latency 2, or 3 for formats wider than single.
//
// The operand of lesser magnitude is aligned with the other, so a difference is never negative. A
// NaN counts as the greater by far, and so comes out of the rounding as it went in.
module fpu_add #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  logic [EXPONENT+FRACTION:0] a_i,
  input  logic [EXPONENT+FRACTION:0] b_i,
  input  logic                       mode_i,
  output logic [EXPONENT+FRACTION:0] result_o,
  output logic [                4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam int DIGITS = FRACTION + 4;  // Three more than the format has are enough to round.
  localparam int WIDE = FRACTION > 23 ? 1 : 0;

  fpu_pkg::class_t a_class, b_class;
  logic [EXPONENT-1:0] a_exponent, b_exponent;
  logic [FRACTION:0] a_significand, b_significand;
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_a (
    .magnitude_i(a_i[SIGN-1:0]), .class_o(a_class), .exponent_o(a_exponent),
    .significand_o(a_significand)
  );
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_b (
    .magnitude_i(b_i[SIGN-1:0]), .class_o(b_class), .exponent_o(b_exponent),
    .significand_o(b_significand)
  );

  logic has_nan, signals, passes_b;
  fpu_nan_choice choice (
    .first_i(a_class), .second_i(b_class), .nan_o(has_nan), .signals_o(signals), .second_o(passes_b)
  );

  wire subtracts = a_i[SIGN] ^ b_i[SIGN] ^ mode_i;
  fpu_pkg::verdict_t verdict, last_verdict;
  assign verdict.makes_nan  = a_class.infinite && b_class.infinite && subtracts;
  assign verdict.passes_nan = has_nan;
  assign verdict.infinite   = a_class.infinite || b_class.infinite;
  assign verdict.zero       = 1'b0;
  assign verdict.signalled  = signals;
  assign verdict.by_zero    = 1'b0;

  // Order the operands. Equal ones that cancel give +0.
  wire swaps = has_nan ? passes_b : b_i[SIGN-1:0] > a_i[SIGN-1:0];
  wire cancels = subtracts && !has_nan && a_i[SIGN-1:0] == b_i[SIGN-1:0];
  wire sign = (swaps ? b_i[SIGN] ^ (mode_i && !has_nan) : a_i[SIGN]) && !cancels;
  wire [EXPONENT:0] a_lead = {1'b0, a_exponent} - {1'b0, b_exponent};
  wire [EXPONENT-1:0] distance = a_lead[EXPONENT] ? b_exponent - a_exponent : a_lead[EXPONENT-1:0];

  logic [FRACTION:0] greater, lesser;
  logic [EXPONENT-1:0] exponent;
  logic [EXPONENT:0] places;
  logic negates, last_sign;
  fpu_delay #(.WIDTH(FRACTION + 1 + EXPONENT + 1)) ordered_greater (
    .clk_i, .advance_i,
    .value_i({swaps ? {b_significand, b_exponent} : {a_significand, a_exponent}, subtracts}),
    .value_o({greater, exponent, negates})
  );
  fpu_delay #(.WIDTH(FRACTION + 1 + EXPONENT + 1), .CYCLES(WIDE)) ordered_lesser (
    .clk_i, .advance_i, .value_i({swaps ? a_significand : b_significand, has_nan, distance}),
    .value_o({lesser, places})
  );

  // Align. A narrow format has time for that in the first cycle.
  logic [DIGITS-1:0] aligned, addend;
  fpu_shift_right #(.WIDTH(DIGITS), .PLACES(EXPONENT + 1)) align (
    .value_i({lesser, 3'b0}), .places_i(places), .value_o(aligned)
  );
  fpu_delay #(.WIDTH(DIGITS), .CYCLES(1 - WIDE)) aligned_lesser (
    .clk_i, .advance_i, .value_i(aligned ^ {DIGITS{WIDE == 1 ? negates : subtracts}}),
    .value_o(addend)
  );

  wire [DIGITS:0] sum = {1'b0, greater, 3'b0} + {negates, addend} + (DIGITS + 1)'(negates);

  logic [DIGITS:0] normal;
  logic [EXPONENT:0] normal_exponent;
  fpu_normalise #(
    .WIDTH(DIGITS + 1), .EXPONENT(EXPONENT + 1), .STOPS_AT_ONE(1), .CYCLES(WIDE)
  ) normalise (
    .clk_i, .advance_i, .value_i(sum), .exponent_i({1'b0, exponent} + 1'b1), .value_o(normal),
    .exponent_o(normal_exponent)
  );

  fpu_delay #(.WIDTH($bits(verdict) + 1), .CYCLES(1 + WIDE)) settled (
    .clk_i, .advance_i, .value_i({verdict, sign}), .value_o({last_verdict, last_sign})
  );
  fpu_round #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(last_verdict), .sign_i(last_sign), .exponent_i(normal_exponent),
    .digits_i({normal[DIGITS:3], normal[2:0] != '0}), .result_o, .exceptions_o
  );
endmodule
