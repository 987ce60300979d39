`default_nettype none
// Shifts right, and sets the lowest bit if any one is lost. The caller takes the low KEPT bits.
// Combinational.
module fpu_shift_right #(
  parameter int WIDTH  = 27,
  parameter int KEPT   = WIDTH,
  parameter int PLACES = 8
) (
  input  logic [ WIDTH-1:0] value_i,
  input  logic [PLACES-1:0] places_i,
  output logic [  KEPT-1:0] value_o
);
  localparam int LEVELS = $clog2(WIDTH);

  wire loses_all = places_i >> LEVELS != '0;
  logic [WIDTH-1:0] value;
  logic sticky;

  // Long shifts come first, so that later levels need few bits above those that are kept.
  always_comb begin
    value  = loses_all ? '0 : value_i;
    sticky = loses_all && value_i != '0;
    for (int level = LEVELS - 1; level >= 0; level--) begin
      sticky = sticky || places_i[level] && (value & ~({WIDTH{1'b1}} << (1 << level))) != '0;
      if (places_i[level]) value = value >> (1 << level);
    end
  end
  assign value_o = KEPT'(value) | KEPT'(sticky);
endmodule
