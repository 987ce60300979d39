`default_nettype none
// Converts to a word, and saturates; a NaN gives 0. Bits 5 to 0 of mode_i say how many of the word's
// bits are fraction, from 0 to 32, bit 6 that it is signed, and bit 7 that it is rounded to nearest
// even and not towards zero. Latency 2.
module fpu_to_integer #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  logic [EXPONENT+FRACTION:0] a_i,
  input  logic [                7:0] mode_i,
  output logic [               31:0] result_o,
  output logic [                4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam int BIAS = (1 << EXPONENT - 1) - 1;

  fpu_pkg::class_t a_class;
  logic [EXPONENT-1:0] a_exponent;
  logic [FRACTION:0] a_significand;
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_a (
    .magnitude_i(a_i[SIGN-1:0]), .class_o(a_class), .exponent_o(a_exponent),
    .significand_o(a_significand)
  );
  wire unused = ^{a_class.zero, a_class.infinite, a_class.signals};

  // The significand starts at the top of the word, which is followed by a guard and a sticky bit.
  wire [FRACTION+33:0] padded = {a_significand, 33'b0};
  wire [EXPONENT:0] places =
      (EXPONENT + 1)'(BIAS + 31) - (EXPONENT + 1)'(mode_i[5:0]) - {1'b0, a_exponent};
  logic [33:0] shifted, shifted_q;
  fpu_shift_right #(.WIDTH(34), .PLACES(EXPONENT)) align (
    .value_i({padded[FRACTION+33-:33], padded[FRACTION:0] != '0}), .places_i(places[EXPONENT-1:0]),
    .value_o(shifted)
  );

  logic is_nan_q, is_huge_q, is_negative_q, is_signed_q, rounds_q;
  wire goes_up = rounds_q && shifted_q[1] && (shifted_q[0] || shifted_q[2]);
  // One carry chain both rounds and negates.
  wire [33:0] whole = ({2'b0, shifted_q[33:2]} ^ {34{is_negative_q}}) + 34'(goes_up != is_negative_q);
  wire fits = !is_huge_q && (is_signed_q ? whole[33:31] == '0 || whole[33:31] == '1
                                         : whole[33:32] == '0);
  wire [31:0] limit = is_nan_q ? '0 : {is_signed_q == is_negative_q, {31{!is_negative_q}}};

  always_ff @(posedge clk_i)
    if (advance_i) begin
      shifted_q               <= shifted;
      is_nan_q                <= a_class.nan;
      is_huge_q               <= places[EXPONENT];
      is_negative_q           <= a_i[SIGN];
      {rounds_q, is_signed_q} <= mode_i[7:6];

      result_o                <= fits ? whole[31:0] : limit;
      exceptions_o            <= {fits && shifted_q[1:0] != '0, 3'b0, !fits};
    end
endmodule
