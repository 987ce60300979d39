`default_nettype none
// There is one token from a start to its leave and none otherwise, and it moves once in each step.
module sequence_control_proof (
  input logic clk_i, rst_i, advance_i, start_i, leave_i
);
  localparam int DEPTH = 5;

  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic [DEPTH-1:0] step;
  sequence_control #(.DEPTH(DEPTH)) unit (.step_o(step), .*);

  logic running_q;
  logic [2:0] age_q;

  always_ff @(posedge clk_i) begin
    if (advance_i) running_q <= start_i || (running_q && !leave_i);
    if (advance_i) age_q <= start_i ? '0 : age_q + 1'b1;
    if (rst_i) running_q <= 1'b0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else begin
      if (running_q) assume (!start_i && (age_q != DEPTH - 1 || leave_i));
      assert (step == DEPTH'(running_q) << age_q);
    end
endmodule
