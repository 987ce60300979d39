`default_nettype none
// A token edge round a loop. It holds slack_i tokens; each iteration takes one as it starts, and
// gives it back once its accesses can no longer be overtaken. ready_o says that an iteration may
// start in the next step. While enable_i is low the edge is not there, and always ready.
// A slack of 0 counts as 1: a board's switch can turn on an edge whose slack was never written.
//
// clear_i, when the loop ends, recalls the tokens of iterations that were thrown away. All inputs
// count only when advance_i is high. ready_o depends combinationally on all but clear_i.
module token_edge #(
  parameter int COUNT_BITS = 3  // enough for all iterations between take_i and give_i
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       advance_i,
  input  logic       enable_i,
  input  logic [7:0] slack_i,
  input  logic       take_i,
  input  logic       give_i,
  input  logic       clear_i,
  output logic       ready_o
);
  logic [COUNT_BITS-1:0] taken_q, taken_d;

  assign taken_d = taken_q + COUNT_BITS'(take_i) - COUNT_BITS'(give_i);
  assign ready_o = !enable_i || taken_d == '0 || 32'(taken_d) < 32'(slack_i);

  always_ff @(posedge clk_i) begin
    if (advance_i) taken_q <= clear_i ? '0 : taken_d;
    if (rst_i) taken_q <= '0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (!rst_i && advance_i) begin
      if (give_i && !take_i) assert (taken_q != '0);
      if (take_i && !give_i) assert (taken_q != '1);
    end
`endif
endmodule
