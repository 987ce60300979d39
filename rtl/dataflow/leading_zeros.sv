`default_nettype none
// Counts the zeros above a word's highest one; 32 if it has none. Combinational. It is written as a
// tree, since ABC does not make one out of a chain.
module leading_zeros (
  input  logic [31:0] word_i,
  output logic [ 5:0] count_o
);
  logic [7:0] occupied, half_counts;
  logic [15:0] counts;  // within each nibble
  logic [3:0] half_occupied;
  logic [1:0] empty_nibbles;
  logic top_is_empty;

  function automatic logic [1:0] zeros_above(input logic [3:1] bits);
    zeros_above = bits[3] ? 2'd0 : bits[2] ? 2'd1 : bits[1] ? 2'd2 : 2'd3;
  endfunction

  for (genvar index = 0; index < 8; index++) begin : nibbles
    assign occupied[index] = word_i[index*4+:4] != '0;
    assign counts[index*2+:2] = zeros_above(word_i[index*4+1+:3]);
  end
  assign top_is_empty = occupied[7:4] == '0;
  assign half_occupied = top_is_empty ? occupied[3:0] : occupied[7:4];
  assign half_counts = top_is_empty ? counts[7:0] : counts[15:8];
  assign empty_nibbles = zeros_above(half_occupied[3:1]);
  assign count_o = half_occupied == '0 ? 6'd32
      : {1'b0, top_is_empty, empty_nibbles, half_counts[{~empty_nibbles, 1'b0}+:2]};
endmodule
