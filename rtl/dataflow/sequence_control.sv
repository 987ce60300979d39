`default_nettype none
// Steps through a hyperblock that is not a loop: step_o[n] is high n + 1 steps after start_i,
// unless leave_i has ended the pass by then. All inputs count only when advance_i is high.
// No combinational path runs from an input to an output.
module sequence_control #(
  parameter int DEPTH = 2
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             advance_i,
  input  logic             start_i,
  input  logic             leave_i,
  output logic [DEPTH-1:0] step_o
);
  always_ff @(posedge clk_i) begin
    if (advance_i) step_o <= (leave_i ? '0 : step_o << 1) | DEPTH'(start_i);
    if (rst_i) step_o <= '0;
  end

`ifndef SYNTHESIS
  // Some branch is always taken, and none starts a hyperblock that is still running.
  always_ff @(posedge clk_i)
    if (!rst_i && advance_i) begin
      if (step_o[DEPTH-1]) assert (leave_i);
      if (start_i) assert (step_o == '0);
    end
`endif
endmodule
