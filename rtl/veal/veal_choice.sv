`default_nettype none
// One of COUNT words. An index beyond them gives some other word, or 0.
module veal_choice #(
  parameter int COUNT = 2
) (
  input  logic [COUNT*32-1:0] words_i,
  input  logic [5:0]          index_i,
  output logic [31:0]         word_o
);
  localparam int BITS = COUNT > 1 ? $clog2(COUNT) : 1;

  logic [(32 << BITS)-1:0] padded;
  logic unused;
  assign padded = (32 << BITS)'(words_i);
  assign word_o = padded[{index_i[BITS-1:0], 5'd0}+:32];
  assign unused = ^index_i;
endmodule
