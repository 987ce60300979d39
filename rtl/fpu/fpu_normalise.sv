`default_nettype none
// Shifts a value left until its top bit is set, and lowers its exponent to match. With
// STOPS_AT_ONE the exponent goes no lower than 1, which leaves a subnormal. The count and the shift
// are CYCLES apart.
module fpu_normalise #(
  parameter int WIDTH        = 24,
  parameter int EXPONENT     = 9,
  parameter bit STOPS_AT_ONE = 0,
  parameter int CYCLES       = 1
) (
  input  logic                clk_i,
  input  logic                advance_i,
  input  logic [   WIDTH-1:0] value_i,
  input  logic [EXPONENT-1:0] exponent_i,
  output logic [   WIDTH-1:0] value_o,
  output logic [EXPONENT-1:0] exponent_o
);
  localparam int COUNT = $clog2(WIDTH);

  logic [WIDTH-1:0] value;
  logic [EXPONENT-1:0] exponent;
  logic [COUNT-1:0] zeros, places;

  // A one in the place that is worth an exponent of 1 ends the count there.
  wire [WIDTH-1:0] stop = STOPS_AT_ONE ? WIDTH'({1'b1, WIDTH'(0)} >> exponent_i) : '0;
  fpu_leading_zeros #(.WIDTH(WIDTH)) count (.value_i(value_i | stop), .count_o(zeros));

  fpu_delay #(.WIDTH(WIDTH + EXPONENT + COUNT), .CYCLES(CYCLES)) counted (
    .clk_i, .advance_i, .value_i({value_i, exponent_i, zeros}), .value_o({value, exponent, places})
  );

  // The count's high bits are ready first.
  always_comb begin
    value_o = value;
    for (int level = COUNT - 1; level >= 0; level--)
      if (places[level]) value_o = value_o << (1 << level);
  end
  assign exponent_o = exponent - EXPONENT'(places);
endmodule
