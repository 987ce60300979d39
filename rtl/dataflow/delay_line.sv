`default_nettype none
// Stands for DEPTH registers in a row, through which a pipeline carries a value to a later step, in
// RAM. Each iteration pushes its value, and pops it at most DEPTH pushes later, the one in the same
// cycle included. leave_i forgets the values of the iterations that were not wanted. All inputs
// count only when advance_i is high. No combinational path runs from an input to an output.
module delay_line #(
  parameter int WIDTH = 32,
  parameter int DEPTH = 16  // a power of two
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             advance_i,
  input  logic             leave_i,
  input  logic             push_i,
  input  logic [WIDTH-1:0] value_i,
  input  logic             pop_i,
  output logic [WIDTH-1:0] value_o
);
  logic [WIDTH-1:0] slots[DEPTH];
  logic [$clog2(DEPTH)-1:0] head_q, tail_q;

  assign value_o = slots[head_q];

  always_ff @(posedge clk_i) begin
    if (advance_i && push_i) slots[tail_q] <= value_i;
    if (advance_i && push_i) tail_q <= tail_q + 1'b1;
    if (advance_i && pop_i) head_q <= head_q + 1'b1;
    if (rst_i || advance_i && leave_i) {head_q, tail_q} <= '0;
  end
endmodule
