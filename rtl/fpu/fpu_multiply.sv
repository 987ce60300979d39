`default_nettype none
// a * b. Latency 2, or 3 for formats wider than single.
//
// Subnormal operands are multiplied as they are. Meanwhile the leading zeros of one are counted, as
// the product of two is too small to matter. A single shift then serves both for such an operand
// and for a subnormal result.
module fpu_multiply #(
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
  localparam int COUNT = $clog2(FRACTION + 1);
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
  assign verdict.makes_nan  = a_class.infinite && b_class.zero || a_class.zero && b_class.infinite;
  assign verdict.passes_nan = has_nan;
  assign verdict.infinite   = a_class.infinite || b_class.infinite;
  assign verdict.zero       = a_class.zero || b_class.zero;
  assign verdict.signalled  = signals;
  assign verdict.by_zero    = 1'b0;
  wire sign = !has_nan ? a_i[SIGN] ^ b_i[SIGN] : passes_b ? b_i[SIGN] : a_i[SIGN];

  logic [2*FRACTION+1:0] early_product, product;
  fpu_product #(.WIDTH(FRACTION + 1)) multiply (
    .clk_i, .advance_i, .a_i(a_significand), .b_i(b_significand), .product_o(early_product)
  );
  fpu_delay #(.WIDTH(2 * FRACTION + 2), .CYCLES(WIDE)) multiplied (
    .clk_i, .advance_i, .value_i(early_product), .value_o(product)
  );

  // The product may move left by `room` places before its top bit has an exponent of 1.
  logic [COUNT-1:0] early_zeros, zeros;
  logic [SCALE-1:0] room;
  fpu_leading_zeros #(.WIDTH(FRACTION + 1)) count (
    .value_i(a_significand[FRACTION] ? b_significand : a_significand), .count_o(early_zeros)
  );
  fpu_delay #(.WIDTH(COUNT + SCALE), .CYCLES(WIDE)) counted (
    .clk_i, .advance_i,
    .value_i({early_zeros, SCALE'(a_exponent) + SCALE'(b_exponent) - SCALE'(BIAS)}),
    .value_o({zeros, room})
  );
  wire [SCALE-1:0] spare = room - SCALE'(zeros);
  wire is_tiny = spare[SCALE-1];
  wire [SCALE-2:0] places = (SCALE - 1)'(is_tiny ? SCALE'(FRACTION) - room
                                                 : SCALE'(FRACTION) - SCALE'(zeros));

  logic [EXPONENT:0] exponent;
  logic [FRACTION+2:0] digits;
  fpu_scale #(.EXPONENT(EXPONENT), .FRACTION(FRACTION), .WIDTH(2 * FRACTION + 4)) scale (
    .clk_i, .advance_i, .places_i(places), .room_i(is_tiny ? '0 : spare[EXPONENT:0]),
    .value_i({product, 2'b0}), .digits_o(digits), .exponent_o(exponent)
  );

  logic last_sign;
  logic [FRACTION-1:0] payload;
  fpu_delay #(.WIDTH($bits(verdict) + 1 + FRACTION), .CYCLES(1 + WIDE)) settled (
    .clk_i, .advance_i, .value_i({verdict, sign, passes_b ? b_i[FRACTION-1:0] : a_i[FRACTION-1:0]}),
    .value_o({last_verdict, last_sign, payload})
  );
  fpu_round #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(last_verdict), .sign_i(last_sign), .exponent_i(exponent),
    .digits_i(last_verdict.passes_nan ? {1'b1, payload, 2'b0} : digits), .result_o, .exceptions_o
  );
endmodule
