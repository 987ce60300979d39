`default_nettype none
// A wire that goes all over the accelerator. A chip may bring a version that tells synthesis how
// long that takes: see netlists/chips.
module veal_broadcast (
  input  logic near_i,
  output logic far_o
);
  assign far_o = near_i;
endmodule
