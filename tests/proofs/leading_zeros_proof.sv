`default_nettype none
// Shifting a word left by its count loses nothing, and brings a one to the top unless it is zero.
module leading_zeros_proof (
  input logic        clk_i,
  input logic [31:0] word_i
);
  logic [31:0] word_q, shifted;
  logic [5:0] count;
  leading_zeros unit (.word_i(word_q), .count_o(count));

  always_ff @(posedge clk_i) word_q <= word_i;
  assign shifted = word_q << count;

  always_comb
    if (word_q == 0) assert (count == 32);
    else assert (shifted[31] && shifted >> count == word_q);
endmodule
