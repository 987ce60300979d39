`default_nettype none
// The last cycle of a unit: rounds to nearest even, packs, and raises the exceptions.
//
// digits_i has the leading bit, the fraction, a guard bit and a sticky bit. Without its leading bit
// it is subnormal, whatever exponent_i says. A NaN that is passed on comes this way too, with
// digits that round to its fraction.
module fpu_round #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic                       clk_i,
  input  logic                       advance_i,
  input  fpu_pkg::verdict_t          verdict_i,
  input  logic                       sign_i,
  input  logic [         EXPONENT:0] exponent_i,
  input  logic [       FRACTION+2:0] digits_i,
  output logic [EXPONENT+FRACTION:0] result_o,
  output logic [                4:0] exceptions_o
);
  wire is_normal = digits_i[FRACTION+2];
  wire [FRACTION-1:0] fraction = digits_i[2+:FRACTION];
  wire [EXPONENT-1:0] field = is_normal ? exponent_i[EXPONENT-1:0] : '0;
  wire goes_up = digits_i[1] && (digits_i[0] || fraction[0]);
  // A carry out of the fraction makes a subnormal normal, and the largest number infinite.
  wire [EXPONENT+FRACTION-1:0] rounded = {field, fraction} + (EXPONENT + FRACTION)'(goes_up);

  wire is_nan = verdict_i.makes_nan || verdict_i.passes_nan;
  wire is_settled = is_nan || verdict_i.infinite || verdict_i.zero;
  wire too_large = is_normal && (exponent_i[EXPONENT] || exponent_i[EXPONENT-1:0] == '1);
  wire is_largest = fraction == '1 && field == {{EXPONENT - 1{1'b1}}, 1'b0};
  wire overflows = too_large || goes_up && is_largest;
  wire is_inexact = digits_i[1:0] != '0;
  wire lacks_fraction = is_settled ? verdict_i.makes_nan || !verdict_i.passes_nan : too_large;

  always_ff @(posedge clk_i)
    if (advance_i) begin
      result_o <= {sign_i && !verdict_i.makes_nan, rounded};
      if (is_settled || too_large)
        result_o[FRACTION+:EXPONENT] <= is_nan || verdict_i.infinite || !verdict_i.zero ? '1 : '0;
      if (lacks_fraction) result_o[FRACTION-1:0] <= '0;
      if (is_nan) result_o[FRACTION-1] <= 1'b1;

      exceptions_o[4:2] <=
          is_settled ? '0 : {is_inexact || overflows, is_inexact && !is_normal, overflows};
      exceptions_o[1:0] <= {verdict_i.by_zero, verdict_i.makes_nan || verdict_i.signalled};
    end
endmodule
