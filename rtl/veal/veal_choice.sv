`default_nettype none
// One of COUNT words. An index beyond them gives some other word, or 0. Most of the accelerator is
// made of these, so a chip may bring a version of its own: see netlists/chips.
module veal_choice #(
  parameter int COUNT = 2,
  parameter int WIDTH = 32
) (
  input  logic [COUNT*WIDTH-1:0] words_i,
  input  logic [6:0]             index_i,
  output logic [WIDTH-1:0]       word_o
);
  localparam int BITS = COUNT > 1 ? $clog2(COUNT) : 1;

  logic [(WIDTH << BITS)-1:0] padded;
  logic unused;
  assign padded = (WIDTH << BITS)'(words_i);
  assign word_o = padded[index_i[BITS-1:0]*WIDTH+:WIDTH];
  assign unused = ^index_i;
endmodule
