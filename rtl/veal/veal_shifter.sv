`default_nettype none
// SHL, SHR, SAR and ROR, by the low two bits of their opcodes. One rotator does all four, and a
// mask then covers the bits that came round. A shift by 32 or more leaves no bit.
module veal_shifter (
  input  logic [ 1:0] code_i,
  input  logic [31:0] value_i,
  input  logic [31:0] amount_i,
  output logic [31:0] result_o
);
  logic goes_left, rotates, fill;
  logic [4:0] distance;
  logic [4*32-1:0] by_bits;
  logic [8*32-1:0] by_nibbles;
  logic [31:0] nudged, rotated, kept;

  assign goes_left = code_i == 2'(veal_pkg::OP_SHL);
  assign rotates = code_i == 2'(veal_pkg::OP_ROR);
  assign fill = code_i == 2'(veal_pkg::OP_SAR) && value_i[31];

  // To the left by n is to the right by -n, which flips the bits above the lowest one.
  for (genvar place = 0; place < 5; place++) begin : negation
    assign distance[place] = amount_i[place] ^ (goes_left && (amount_i & (1 << place) - 1) != '0);
  end
  for (genvar count = 0; count < 8; count++) begin : rotations
    if (count < 4) begin : fine
      assign by_bits[count*32+:32] = 32'({2{value_i}} >> count);
    end
    assign by_nibbles[count*32+:32] = 32'({2{nudged}} >> 4 * count);
  end
  veal_choice #(.COUNT(4)) of_bits (.words_i(by_bits), .index_i(7'(distance[1:0])), .word_o(nudged));
  veal_choice #(.COUNT(8)) of_nibbles (.words_i(by_nibbles), .index_i(7'(distance[4:2])), .word_o(rotated));

  always_comb
    if (rotates) kept = '1;
    else if (amount_i[31:5] != '0) kept = '0;
    else if (goes_left) kept = 32'hffffffff << amount_i[4:0];
    else kept = 32'hffffffff >> amount_i[4:0];
  assign result_o = rotated & kept | {32{fill}} & ~kept;
endmodule
