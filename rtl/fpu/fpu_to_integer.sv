`default_nettype none
// Converts to a word, and saturates; a NaN gives 0. Bits 5 to 0 of mode_i say how many of the
// word's bits are fraction, from 0 to 32, bit 6 that it is signed, and bit 7 that it is rounded to
// nearest even and not towards zero. Latency 2.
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
  logic [33:0] digits_q, shifted;
  fpu_shift_right #(.WIDTH(34), .PLACES(EXPONENT)) align (
    .clk_i, .advance_i, .places_i(places[EXPONENT-1:0]), .value_i(digits_q), .value_o(shifted)
  );

  // One carry chain both rounds and negates.
  logic is_nan_q, is_huge_q, is_negative_q, is_signed_q, rounds_q;
  wire goes_up = rounds_q && shifted[1] && (shifted[0] || shifted[2]);
  wire [33:0] whole = ({2'b0, shifted[33:2]} ^ {34{is_negative_q}}) + 34'(goes_up != is_negative_q);
  wire fits = !is_huge_q && whole[33:32] == {2{is_signed_q && whole[31]}};
  wire [31:0] limit = is_nan_q ? '0 : {is_signed_q == is_negative_q, {31{!is_negative_q}}};

  always_ff @(posedge clk_i)
    if (advance_i) begin
      digits_q      <= {padded[FRACTION+33-:33], padded[FRACTION:0] != '0};
      is_nan_q      <= a_class.nan;
      is_huge_q     <= places[EXPONENT];
      is_negative_q <= a_i[SIGN];
      is_signed_q   <= mode_i[6];
      rounds_q      <= mode_i[7];

      result_o      <= fits ? whole[31:0] : limit;
      exceptions_o  <= {fits && shifted[1:0] != '0, 3'b0, !fits};
    end
endmodule
