`default_nettype none
module region_1000_c0_c1 (
  input  logic enable_i,
  output logic streams_o
);
  assign streams_o = !enable_i;
endmodule
