`default_nettype none
// ARM passes on the first signalling NaN among the operands, or else the first quiet one. This says
// whether there is one, and whether it is the second operand. Combinational.
module fpu_nan_choice (
  input  fpu_pkg::class_t first_i,
  input  fpu_pkg::class_t second_i,
  output logic            nan_o,
  output logic            signals_o,
  output logic            second_o
);
  assign nan_o     = first_i.nan || second_i.nan;
  assign signals_o = first_i.signals || second_i.signals;
  assign second_o  = second_i.signals ? !first_i.signals : second_i.nan && !first_i.nan;

  wire unused = ^{first_i.zero, first_i.infinite, second_i.zero, second_i.infinite};
endmodule
