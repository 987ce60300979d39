`default_nettype none
// Counts the zeros above the highest one, in a tree; all ones if there is none. Combinational.
module fpu_leading_zeros #(
  parameter int WIDTH = 24
) (
  input  logic [        WIDTH-1:0] value_i,
  output logic [$clog2(WIDTH)-1:0] count_o
);
  // Bit i of these vectors speaks of the 2^level bits from i downwards. Only the top one counts in
  // the end, so synthesis keeps just the tree, while a simulator works on whole words.
  logic [WIDTH-1:0] has_one, digit;

  always_comb
    for (int place = 0; place < $clog2(WIDTH); place++) begin
      has_one = value_i;
      digit   = '0;
      for (int level = 0; level < $clog2(WIDTH); level++) begin
        if (level == place) digit = has_one;
        if (level > place) digit = has_one & digit | ~has_one & digit << (1 << level);
        has_one = has_one | has_one << (1 << level);
      end
      count_o[place] = !digit[WIDTH-1];
    end
endmodule
