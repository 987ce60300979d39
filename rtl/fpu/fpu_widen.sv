`default_nettype none
// Converts to a format in which every number of this one is normal and exact. Latency 1.
module fpu_widen #(
  parameter int EXPONENT        = 8,
  parameter int FRACTION        = 23,
  parameter int RESULT_EXPONENT = 11,
  parameter int RESULT_FRACTION = 52
) (
  input  logic                                     clk_i,
  input  logic                                     advance_i,
  input  logic [              EXPONENT+FRACTION:0] a_i,
  output logic [RESULT_EXPONENT+RESULT_FRACTION:0] result_o,
  output logic [                              4:0] exceptions_o
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam int MORE_BIAS = (1 << RESULT_EXPONENT - 1) - (1 << EXPONENT - 1);

  fpu_pkg::class_t a_class;
  logic [EXPONENT-1:0] a_exponent;
  logic [FRACTION:0] a_significand;
  fpu_unpack #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) unpack_a (
    .magnitude_i(a_i[SIGN-1:0]), .class_o(a_class), .exponent_o(a_exponent),
    .significand_o(a_significand)
  );

  logic [FRACTION:0] significand;
  logic [RESULT_EXPONENT-1:0] exponent;
  fpu_normalise #(.WIDTH(FRACTION + 1), .EXPONENT(RESULT_EXPONENT), .CYCLES(0)) normalise (
    .clk_i, .advance_i, .value_i(a_significand),
    .exponent_i(RESULT_EXPONENT'(a_exponent) + RESULT_EXPONENT'(MORE_BIAS)), .value_o(significand),
    .exponent_o(exponent)
  );
  wire [RESULT_EXPONENT-1:0] field =
      a_class.nan || a_class.infinite ? '1 : a_class.zero ? '0 : exponent;
  wire [FRACTION-1:0] fraction = FRACTION'(significand) | {a_class.nan, (FRACTION - 1)'(0)};
  wire unused = significand[FRACTION];

  always_ff @(posedge clk_i)
    if (advance_i) begin
      result_o     <= {a_i[SIGN], field, fraction, (RESULT_FRACTION - FRACTION)'(0)};
      exceptions_o <= 5'(a_class.signals);
    end
endmodule
