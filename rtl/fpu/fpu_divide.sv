`default_nettype none
// a / b. Latency 8 for singles and 13 for doubles. A NaN travels as the divisor.
module fpu_divide #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  logic [EXPONENT+FRACTION:0] a_i,
  input  logic [EXPONENT+FRACTION:0] b_i,
  output logic [EXPONENT+FRACTION:0] result_o,
  output logic [                4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam int BIAS = (1 << EXPONENT - 1) - 1;
  localparam int SCALE = EXPONENT + 2;  // The width of an exponent that may be out of range.
  localparam int STEPS = (FRACTION + 16) / 14;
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

  fpu_pkg::verdict_t verdict, last_verdict;
  assign verdict.makes_nan  = a_class.infinite && b_class.infinite || a_class.zero && b_class.zero;
  assign verdict.passes_nan = has_nan;
  assign verdict.infinite   = a_class.infinite || b_class.zero;
  assign verdict.zero       = a_class.zero || b_class.infinite;
  assign verdict.signalled  = signals;
  assign verdict.by_zero    = b_class.zero && !a_class.zero && !a_class.infinite && !has_nan;
  wire sign = !has_nan ? a_i[SIGN] ^ b_i[SIGN] : passes_b ? b_i[SIGN] : a_i[SIGN];

  logic [FRACTION:0] dividend, divisor;
  logic [SCALE-1:0] a_scale, b_scale;
  logic passes_a_q;
  fpu_normalise #(.WIDTH(FRACTION + 1), .EXPONENT(SCALE)) normalise_a (
    .clk_i, .advance_i, .value_i(a_significand), .exponent_i(SCALE'(a_exponent) + SCALE'(BIAS - 1)),
    .value_o(dividend), .exponent_o(a_scale)
  );
  fpu_normalise #(.WIDTH(FRACTION + 1), .EXPONENT(SCALE)) normalise_b (
    .clk_i, .advance_i, .value_i(b_significand), .exponent_i(SCALE'(b_exponent)), .value_o(divisor),
    .exponent_o(b_scale)
  );
  always_ff @(posedge clk_i) if (advance_i) passes_a_q <= has_nan && !passes_b;

  logic [FRACTION+3:0] early_quotient, quotient;
  logic [FRACTION-1:0] early_payload, payload;
  fpu_quotient #(.FRACTION(FRACTION), .STEPS(STEPS)) divide (
    .clk_i, .advance_i, .dividend_i({1'b0, dividend}),
    .divisor_i(passes_a_q ? dividend : divisor), .result_o(early_quotient),
    .payload_o(early_payload)
  );
  fpu_delay #(.WIDTH(2 * FRACTION + 4), .CYCLES(WIDE)) divided (
    .clk_i, .advance_i, .value_i({early_quotient, early_payload}), .value_o({quotient, payload})
  );

  // By so much the exponent of the quotient's top bit exceeds 1.
  logic [SCALE-1:0] room;
  logic [EXPONENT:0] exponent;
  logic [FRACTION+2:0] digits;
  fpu_delay #(.WIDTH(SCALE), .CYCLES(1 + 2 * STEPS + WIDE)) subtracted (
    .clk_i, .advance_i, .value_i(a_scale - b_scale), .value_o(room)
  );
  wire is_tiny = room[SCALE-1];
  fpu_scale #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) scale (
    .clk_i, .advance_i, .places_i(is_tiny ? -room[EXPONENT:0] : '0),
    .room_i(is_tiny ? '0 : room[EXPONENT:0]), .value_i(quotient), .digits_o(digits),
    .exponent_o(exponent)
  );

  logic last_sign;
  fpu_delay #(.WIDTH($bits(verdict) + 1), .CYCLES(3 + 2 * STEPS + WIDE)) settled (
    .clk_i, .advance_i, .value_i({verdict, sign}), .value_o({last_verdict, last_sign})
  );
  fpu_round #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(last_verdict), .sign_i(last_sign), .exponent_i(exponent),
    .digits_i(last_verdict.passes_nan ? {1'b1, payload, 2'b0} : digits), .result_o, .exceptions_o
  );
endmodule
