`default_nettype none
// A share of the control store that belongs to no stage: Y and X as 64 bits for each cycle.
module veal_setting #(
  parameter int KIND   = 0,
  parameter int UNIT   = 0,
  parameter int CYCLES = 16
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  veal_types_pkg::record_t record_i,
  input  veal_types_pkg::kernel_t kernel_i,
  output logic                    next_is_set_o,
  output logic [63:0]             next_bits_o,
  output logic [63:0]             bits_o
);
  logic [24:0] unused;
  veal_control #(.KIND(KIND), .UNIT(UNIT), .CYCLES(CYCLES)) control (
    .is_live_o(unused[0]), .iteration_o(unused[4:1]), .next_iteration_o(unused[8:5]),
    .stage_o(unused[12:9]), .detail_o(unused[24:13]), .*
  );
endmodule
