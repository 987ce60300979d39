`default_nettype none
// Shifts right, and sets the lowest bit if any one is lost. The caller takes the low KEPT bits.
// places_i comes LEAD cycles before the value, which passes through no register.
module fpu_shift_right #(
  parameter int WIDTH  = 27,
  parameter int KEPT   = WIDTH,
  parameter int PLACES = 8,
  parameter int LEAD   = 1
) (
  input  logic              clk_i,
  input  logic              advance_i,
  input  logic [PLACES-1:0] places_i,
  input  logic [ WIDTH-1:0] value_i,
  output logic [  KEPT-1:0] value_o
);
  localparam int LEVELS = $clog2(WIDTH);

  // All shifts of WIDTH - 1 or more give the same.
  wire [LEVELS-1:0] enough = places_i >> LEVELS != '0 ? LEVELS'(WIDTH - 1) : '0;
  logic [LEVELS-1:0] places;
  fpu_delay #(.WIDTH(LEVELS), .CYCLES(LEAD)) limited (
    .clk_i, .advance_i, .value_i(places_i[LEVELS-1:0] | enough), .value_o(places)
  );

  // Long shifts come first, so that later levels need few bits above those that are kept.
  logic [WIDTH-1:0] value;
  logic sticky;
  always_comb begin
    value  = value_i;
    sticky = 1'b0;
    for (int level = LEVELS - 1; level >= 0; level--) begin
      sticky = sticky || places[level] && (value & ~({WIDTH{1'b1}} << (1 << level))) != '0;
      if (places[level]) value = value >> (1 << level);
    end
  end
  assign value_o = KEPT'(value) | KEPT'(sticky);
endmodule
