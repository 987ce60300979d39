`default_nettype none
// Counts the zeros above a word's highest one; 32 if it has none. Combinational.
module leading_zeros (
  input  logic [31:0] word_i,
  output logic [ 5:0] count_o
);
  always_comb begin
    count_o = 6'd32;
    for (int position = 0; position < 32; position++)
      if (word_i[position]) count_o = 6'(31 - position);
  end
endmodule
