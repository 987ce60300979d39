`default_nettype none
// Makes a product or a quotient ready for rounding. A shift right brings its leading one into the
// top two of FRACTION + 4 places, or lower if it is subnormal, and one shift left does the rest.
//
// The top place has an exponent of 1 + room_i. That and places_i come a cycle before the value.
module fpu_scale #(
  parameter int EXPONENT = 8,
  parameter int FRACTION = 23,
  parameter int WIDTH    = FRACTION + 4
) (
  input  logic                clk_i,
  input  logic                advance_i,
  input  logic [  EXPONENT:0] places_i,
  input  logic [  EXPONENT:0] room_i,
  input  logic [   WIDTH-1:0] value_i,
  output logic [FRACTION+2:0] digits_o,
  output logic [  EXPONENT:0] exponent_o
);
  logic [FRACTION+3:0] shifted;
  fpu_shift_right #(.WIDTH(WIDTH), .KEPT(FRACTION + 4), .PLACES(EXPONENT + 1)) shift (
    .clk_i, .advance_i, .places_i, .value_i, .value_o(shifted)
  );

  logic [EXPONENT:0] room_q;
  always_ff @(posedge clk_i) if (advance_i) room_q <= room_i;

  wire stays = shifted[FRACTION+3] || room_q == '0;
  assign digits_o   = stays ? {shifted[FRACTION+3:2], shifted[1:0] != '0} : shifted[FRACTION+2:0];
  assign exponent_o = stays ? room_q + 1'b1 : room_q;
endmodule
