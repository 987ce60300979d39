// Yosys reads this file twice: for the delays, which ABC9 plans round, and then for the cells. A
// delay is in picoseconds, and includes the way to the cell.

(* abc9_box *)
module ecp5_long_wire (input A, output Z);
  assign Z = A;
  specify
    (A => Z) = 8000;
  endspecify
endmodule

// A tile's own multiplexers take one LUT for every two inputs, and no wire between them. Yosys does
// not find these. A select has further to go than the data, since it serves a whole word.
(* abc9_box *)
module ecp5_mux4 (input [3:0] D, input [1:0] S, output Z);
  wire low, high;
  LUT4 #(.INIT(16'hcaca)) of_low (.A(D[0]), .B(D[1]), .C(S[0]), .D(1'b0), .Z(low));
  LUT4 #(.INIT(16'hcaca)) of_high (.A(D[2]), .B(D[3]), .C(S[0]), .D(1'b0), .Z(high));
  PFUMX of_both (.BLUT(low), .ALUT(high), .C0(S[1]), .Z(Z));
  specify
    (D *> Z) = 1800;
    (S *> Z) = 3000;
  endspecify
endmodule

(* abc9_box *)
module ecp5_mux8 (input [7:0] D, input [2:0] S, output Z);
  wire low, high;
  ecp5_mux4 of_low (.D(D[3:0]), .S(S[1:0]), .Z(low));
  ecp5_mux4 of_high (.D(D[7:4]), .S(S[1:0]), .Z(high));
  L6MUX21 of_both (.D0(low), .D1(high), .SD(S[2]), .Z(Z));
  specify
    (D *> Z) = 2400;
    (S *> Z) = 4500;
  endspecify
endmodule

(* abc9_box *)
module ecp5_mux16 (input [15:0] D, input [3:0] S, output Z);
  wire low, high;
  ecp5_mux8 of_low (.D(D[7:0]), .S(S[2:0]), .Z(low));
  ecp5_mux8 of_high (.D(D[15:8]), .S(S[2:0]), .Z(high));
  L6MUX21 of_both (.D0(low), .D1(high), .SD(S[3]), .Z(Z));
  specify
    (D *> Z) = 3500;
    (S *> Z) = 6000;
  endspecify
endmodule
