`default_nettype none
// a * b + c, rounded once. Latency 4, or 5 for formats wider than single.
//
// The sum is formed in a window: c's digits, two places, the whole product, and three places. c
// moves right to where it belongs. If it belongs further left, it stays, because the product is too
// small already to do more than make it inexact. A NaN takes c's place and stays there too.
module fpu_fused #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  logic [EXPONENT+FRACTION:0] a_i,
  input  logic [EXPONENT+FRACTION:0] b_i,
  input  logic [EXPONENT+FRACTION:0] c_i,
  output logic [EXPONENT+FRACTION:0] result_o,
  output logic [                4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam int BIAS = (1 << EXPONENT - 1) - 1;
  localparam int SCALE = EXPONENT + 2;  // The width of an exponent that may be out of range.
  localparam int DIGITS = FRACTION + 1;
  localparam int WINDOW = 3 * DIGITS + 5;
  localparam int WIDE = FRACTION > 23 ? 1 : 0;

  fpu_pkg::class_t a_class, b_class, c_class;
  logic [EXPONENT-1:0] a_exponent, b_exponent, c_exponent;
  logic [FRACTION:0] a_significand, b_significand, c_significand;
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_a (
    .magnitude_i(a_i[SIGN-1:0]), .class_o(a_class), .exponent_o(a_exponent),
    .significand_o(a_significand)
  );
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_b (
    .magnitude_i(b_i[SIGN-1:0]), .class_o(b_class), .exponent_o(b_exponent),
    .significand_o(b_significand)
  );
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_c (
    .magnitude_i(c_i[SIGN-1:0]), .class_o(c_class), .exponent_o(c_exponent),
    .significand_o(c_significand)
  );

  // Among NaNs c comes first, and the product ranks as the one that it would pass on.
  fpu_pkg::class_t product_class;
  logic passes_b, passes_product, has_nan, signals;
  assign product_class.zero     = a_class.zero || b_class.zero;
  assign product_class.infinite = a_class.infinite || b_class.infinite;
  fpu_nan_choice factor_choice (
    .first_i(a_class), .second_i(b_class), .nan_o(product_class.nan),
    .signals_o(product_class.signals), .second_o(passes_b)
  );
  fpu_nan_choice term_choice (
    .first_i(c_class), .second_i(product_class), .nan_o(has_nan), .signals_o(signals),
    .second_o(passes_product)
  );

  wire product_sign = a_i[SIGN] ^ b_i[SIGN];
  wire subtracts = product_sign ^ c_i[SIGN];
  fpu_pkg::verdict_t verdict, last_verdict;
  assign verdict.makes_nan = product_class.infinite &&
      (product_class.zero ? !signals : !has_nan && c_class.infinite && subtracts);
  assign verdict.passes_nan = has_nan;
  assign verdict.infinite   = product_class.infinite || c_class.infinite;
  assign verdict.zero       = 1'b0;
  assign verdict.signalled  = signals;
  assign verdict.by_zero    = 1'b0;

  // Cycles 1 and 2: multiply, and align c.
  wire [SCALE-1:0] product_top =
      SCALE'(a_exponent) + SCALE'(b_exponent) - SCALE'(BIAS - DIGITS - 3);
  wire [SCALE-1:0] distance = product_top - SCALE'(c_exponent);
  wire c_stays = distance[SCALE-1] || product_class.zero || has_nan;
  wire [DIGITS:0] term = !passes_product ? {c_i[SIGN], c_significand}
                       : passes_b ? {b_i[SIGN], b_significand} : {a_i[SIGN], a_significand};

  logic [DIGITS-1:0] addend_q;
  logic [2*DIGITS-1:0] product, product_q;
  logic [WINDOW-1:0] aligned, aligned_q;
  logic [1:0] subtracts_q, sign_q;  // Bit 0 serves the second cycle, and bit 1 the third.
  fpu_product #(.WIDTH(DIGITS)) multiply (
    .clk_i, .advance_i, .a_i(a_significand), .b_i(b_significand), .product_o(product)
  );
  fpu_shift_right #(.WIDTH(WINDOW), .PLACES(EXPONENT + 1)) align (
    .clk_i, .advance_i, .places_i(c_stays ? '0 : distance[EXPONENT:0]),
    .value_i({addend_q, (WINDOW - DIGITS)'(0)}), .value_o(aligned)
  );
  always_ff @(posedge clk_i)
    if (advance_i) begin
      addend_q    <= term[DIGITS-1:0];
      product_q   <= product;
      aligned_q   <= aligned ^ {WINDOW{subtracts_q[0]}};
      subtracts_q <= {subtracts_q[0], subtracts && !has_nan && !verdict.infinite};
      sign_q      <= {sign_q[0], product_class.infinite && !has_nan ? product_sign : term[DIGITS]};
    end

  // Cycle 3: add. The complement of c stands for -c - 1, so a difference is either one short of the
  // magnitude, or its complement. It is all ones if the terms cancel, which gives +0.
  wire [WINDOW:0] sum = {subtracts_q[1], aligned_q} + (WINDOW + 1)'({product_q, 3'b0});
  wire product_wins = subtracts_q[1] && !sum[WINDOW];
  wire [WINDOW-1:0] early_magnitude =
      (WINDOW'(sum) ^ {WINDOW{sum[WINDOW]}}) + WINDOW'(product_wins);
  wire sign = sign_q[1] != product_wins && sum != '1;

  logic [WINDOW-1:0] magnitude, normal;
  logic [EXPONENT:0] top_exponent, exponent;
  fpu_delay #(.WIDTH(WINDOW), .CYCLES(WIDE)) added (
    .clk_i, .advance_i, .value_i(early_magnitude), .value_o(magnitude)
  );
  fpu_delay #(.WIDTH(EXPONENT + 1), .CYCLES(2 + WIDE)) scaled (
    .clk_i, .advance_i, .value_i(c_stays ? {1'b0, c_exponent} : product_top[EXPONENT:0]),
    .value_o(top_exponent)
  );
  fpu_normalise #(.WIDTH(WINDOW), .EXPONENT(EXPONENT + 1), .STOPS_AT_ONE(1)) normalise (
    .clk_i, .advance_i, .value_i(magnitude), .exponent_i(top_exponent), .value_o(normal),
    .exponent_o(exponent)
  );

  logic last_sign;
  fpu_delay #(.CYCLES(1 + WIDE)) signed_sum (
    .clk_i, .advance_i, .value_i(sign), .value_o(last_sign)
  );
  fpu_delay #(.WIDTH($bits(verdict)), .CYCLES(3 + WIDE)) settled (
    .clk_i, .advance_i, .value_i(verdict), .value_o(last_verdict)
  );
  fpu_round #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) round (
    .clk_i, .advance_i, .verdict_i(last_verdict), .sign_i(last_sign), .exponent_i(exponent),
    .digits_i({normal[WINDOW-1-:DIGITS+1], normal[WINDOW-DIGITS-2:0] != '0}), .result_o,
    .exceptions_o
  );
endmodule
