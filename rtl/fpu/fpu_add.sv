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

  // Order the operands. Equal ones that cancel give +0. Yosys makes a faster comparison of a
  // borrow than of `>`.
  wire b_is_greater = 1'({1'b0, a_i[SIGN-1:0]} - {1'b0, b_i[SIGN-1:0]} >> SIGN);
  wire b_leads = has_nan ? passes_b : b_is_greater;
  wire cancels = subtracts && !has_nan && a_i[SIGN-1:0] == b_i[SIGN-1:0];
  wire sign = (b_leads ? b_i[SIGN] ^ (mode_i && !has_nan) : a_i[SIGN]) && !cancels;

  // Align. A narrow format has time for most of that in the first cycle.
  localparam logic [EXPONENT:0] EARLY_PLACES = WIDE == 1 ? '0 : {{EXPONENT{1'b1}}, 1'b0};
  wire [EXPONENT:0] a_ahead = {1'b0, a_exponent} - {1'b0, b_exponent};
  wire [EXPONENT-1:0] distance = a_ahead[EXPONENT] ? b_exponent - a_exponent : EXPONENT'(a_ahead);
  wire is_far = a_i[FRACTION+:EXPONENT] == '1 || b_i[FRACTION+:EXPONENT] == '1;
  logic [DIGITS-1:0] lesser, lesser_q, aligned;
  fpu_shift_right #(.WIDTH(DIGITS), .PLACES(EXPONENT + 1), .LEAD(0)) align_early (
    .clk_i, .advance_i, .places_i({is_far, distance} & EARLY_PLACES),
    .value_i({b_is_greater ? a_significand : b_significand, 3'b0}), .value_o(lesser)
  );
  fpu_shift_right #(.WIDTH(DIGITS), .PLACES(EXPONENT + 1)) align_late (
    .clk_i, .advance_i, .places_i({is_far, distance} & ~EARLY_PLACES), .value_i(lesser_q),
    .value_o(aligned)
  );

  logic [FRACTION:0] greater_q;
  logic [EXPONENT:0] carry_exponent_q;
  logic subtracts_q;
  always_ff @(posedge clk_i)
    if (advance_i) begin
      greater_q        <= b_leads ? b_significand : a_significand;
      lesser_q         <= lesser;
      carry_exponent_q <= {1'b0, b_is_greater ? b_exponent : a_exponent} + 1'b1;
      subtracts_q      <= subtracts;
    end

  wire [DIGITS:0] addend = {1'b0, aligned} ^ {DIGITS + 1{subtracts_q}};
  wire [DIGITS:0] sum = {1'b0, greater_q, 3'b0} + addend + (DIGITS + 1)'(subtracts_q);

  logic [DIGITS:0] normal;
  logic [EXPONENT:0] normal_exponent;
  fpu_normalise #(
    .WIDTH(DIGITS + 1), .EXPONENT(EXPONENT + 1), .STOPS_AT_ONE(1), .CYCLES(WIDE)
  ) normalise (
    .clk_i, .advance_i, .value_i(sum), .exponent_i(carry_exponent_q), .value_o(normal),
    .exponent_o(normal_exponent)
  );

  logic last_sign;
  fpu_delay #(.WIDTH($bits(verdict) + 1), .CYCLES(1 + WIDE)) settled (
    .clk_i, .advance_i, .value_i({verdict, sign}), .value_o({last_verdict, last_sign})
  );
  fpu_round #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(last_verdict), .sign_i(last_sign), .exponent_i(normal_exponent),
    .digits_i({normal[DIGITS:3], normal[2:0] != '0}), .result_o, .exceptions_o
  );
endmodule
