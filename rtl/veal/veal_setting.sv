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
  output logic                    is_set_o,
  output logic [63:0]             bits_o
);
  logic [18:0] unused;
  veal_control #(.KIND(KIND), .UNIT(UNIT), .CYCLES(CYCLES)) control (
    .clk_i, .advance_i, .record_i, .kernel_i, .is_set_o, .x_o(bits_o[31:0]), .y_o(bits_o[63:32]),
    .is_live_o(unused[0]), .iteration_o(unused[2:1]), .stage_o(unused[6:3]), .detail_o(unused[18:7])
  );
endmodule
