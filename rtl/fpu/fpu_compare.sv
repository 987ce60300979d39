`default_nettype none
// Compares a with b, and gives ARM's N, Z, C and V. With mode_i set, a quiet NaN is invalid too.
// Latency 1.
module fpu_compare #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  logic [EXPONENT+FRACTION:0] a_i,
  input  logic [EXPONENT+FRACTION:0] b_i,
  input  logic                       mode_i,
  output logic [                3:0] result_o,
  output logic [                4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam logic [3:0] LESS = 4'b1000, EQUAL = 4'b0110, GREATER = 4'b0010, UNORDERED = 4'b0011;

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
  wire unused = ^{a_class.infinite, a_exponent, a_significand, b_class.infinite, b_exponent,
                  b_significand};

  wire has_nan = a_class.nan || b_class.nan;
  wire is_equal = a_i == b_i || a_class.zero && b_class.zero;
  wire is_less = a_i[SIGN] != b_i[SIGN] ? a_i[SIGN] : (a_i[SIGN-1:0] < b_i[SIGN-1:0]) != a_i[SIGN];

  always_ff @(posedge clk_i)
    if (advance_i) begin
      result_o     <= has_nan ? UNORDERED : is_equal ? EQUAL : is_less ? LESS : GREATER;
      exceptions_o <= {4'b0, mode_i ? has_nan : a_class.signals || b_class.signals};
    end
endmodule
