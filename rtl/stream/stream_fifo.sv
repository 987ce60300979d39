`default_nettype none
// A queue in LUT RAM that a value can pass in no time: pushed while the queue is empty, it is at
// the output in the same cycle. There is no back-pressure, so the writer has to count: it pushes
// only while fewer than DEPTH values are held. A clear also drops the value pushed with it.
module stream_fifo #(
  parameter int WIDTH = 33,
  parameter int DEPTH = 16  // a power of two
) (
  input  logic             clk_i,
  input  logic             clear_i,
  input  logic             push_i,
  input  logic [WIDTH-1:0] data_i,
  output logic             valid_o,
  input  logic             pop_i,
  output logic [WIDTH-1:0] data_o
);
  localparam int INDEX_BITS = $clog2(DEPTH);

  logic [WIDTH-1:0] slots[DEPTH];
  logic [INDEX_BITS:0] head_q, tail_q;  // The extra bit tells full from empty.
  logic empty_q;  // A register of its own, since every load and every stall waits for it.
  logic holds_one;

  assign holds_one = head_q + 1'b1 == tail_q;
  assign valid_o = !empty_q || push_i;
  assign data_o = empty_q ? data_i : slots[head_q[INDEX_BITS-1:0]];

  always_ff @(posedge clk_i) begin
    if (push_i) slots[tail_q[INDEX_BITS-1:0]] <= data_i;
    if (push_i) tail_q <= tail_q + 1'b1;
    if (pop_i) head_q <= head_q + 1'b1;
    if (push_i != pop_i) empty_q <= pop_i && holds_one;
    if (clear_i) {head_q, tail_q} <= '0;
    if (clear_i) empty_q <= 1'b1;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (!clear_i) begin
      assert (empty_q == (head_q == tail_q));
      if (pop_i) assert (valid_o);
      if (push_i) assert ((tail_q ^ head_q) != (INDEX_BITS + 1)'(DEPTH));
    end
`endif
endmodule
