`default_nettype none
// Classifies a magnitude and gives it its leading bit. A subnormal stays as it is, with an exponent
// of 1. Combinational.
module fpu_unpack #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23
) (
  input  logic [EXPONENT+FRACTION-1:0] magnitude_i,
  output fpu_pkg::class_t              class_o,
  output logic [         EXPONENT-1:0] exponent_o,
  output logic [           FRACTION:0] significand_o
);
  wire [EXPONENT-1:0] field = magnitude_i[FRACTION+:EXPONENT];
  wire [FRACTION-1:0] fraction = magnitude_i[FRACTION-1:0];
  wire is_normal = field != '0;
  wire is_nan = field == '1 && fraction != '0;

  assign class_o.zero     = !is_normal && fraction == '0;
  assign class_o.infinite = field == '1 && fraction == '0;
  assign class_o.nan      = is_nan;
  assign class_o.signals  = is_nan && !fraction[FRACTION-1];
  assign exponent_o       = field | EXPONENT'(!is_normal);
  assign significand_o    = {is_normal, fraction};
endmodule
