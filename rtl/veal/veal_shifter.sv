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
  logic [31:0] nudged, rotated, kept;

  assign goes_left = code_i == 2'(veal_pkg::OP_SHL);
  assign rotates = code_i == 2'(veal_pkg::OP_ROR);
  assign fill = code_i == 2'(veal_pkg::OP_SAR) && value_i[31];
  // To the left by n is to the right by ~n and one more, which needs no carry.
  assign distance = amount_i[4:0] ^ {5{goes_left}};
  assign nudged = goes_left ? {value_i[0], value_i[31:1]} : value_i;
  assign rotated = 32'({2{nudged}} >> distance);

  always_comb
    if (rotates) kept = '1;
    else if (amount_i[31:5] != '0) kept = '0;
    else if (goes_left) kept = 32'hffffffff << amount_i[4:0];
    else kept = 32'hffffffff >> amount_i[4:0];
  assign result_o = rotated & kept | {32{fill}} & ~kept;
endmodule
