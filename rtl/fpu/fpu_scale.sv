`default_nettype none
// Makes a product or a quotient ready for rounding. A shift right brings its leading one to one of
// the top two of FRACTION + 4 places, or lower if it is subnormal; exponent_i is then that of the
// top place. One shift left does the rest. Combinational.
module fpu_scale #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23,
  parameter int WIDTH    = FRACTION + 4
) (
  input  logic [   WIDTH-1:0] value_i,
  input  logic [  EXPONENT:0] places_i,
  input  logic [  EXPONENT:0] exponent_i,
  output logic [FRACTION+2:0] digits_o,
  output logic [  EXPONENT:0] exponent_o
);
  logic [FRACTION+3:0] shifted;
  fpu_shift_right #(.WIDTH(WIDTH), .KEPT(FRACTION + 4), .PLACES(EXPONENT + 1)) shift (
    .value_i, .places_i, .value_o(shifted)
  );

  wire stays = shifted[FRACTION+3] || exponent_i == 1;
  assign digits_o   = stays ? {shifted[FRACTION+3:2], shifted[1:0] != '0} : shifted[FRACTION+2:0];
  assign exponent_o = stays ? exponent_i : exponent_i - 1'b1;
endmodule
