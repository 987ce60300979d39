`default_nettype none
// The FIFO behaves as a shift register of the same depth: values leave once each, in order.
module stream_fifo_proof (
  input logic       clk_i, clear_i, push_i, pop_i,
  input logic [1:0] data_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  localparam int DEPTH = 4;

  logic valid;
  logic [1:0] data;
  stream_fifo #(.WIDTH(2), .DEPTH(DEPTH)) unit (.valid_o(valid), .data_o(data), .*);

  logic [2:0] held_q, held;
  logic [2*DEPTH-1:0] queue_q, queue;

  assign held  = held_q + push_i;
  assign queue = queue_q | (2 * DEPTH)'(push_i ? data_i : 2'b0) << 2 * held_q;

  always_ff @(posedge clk_i) begin
    held_q  <= clear_i ? '0 : held - pop_i;
    queue_q <= clear_i ? '0 : queue >> 2 * pop_i;
  end

  always_comb
    if (first_q) assume (clear_i);
    else begin
      assume (held <= DEPTH && !(pop_i && held == 0));
      assert (valid == (held != 0));
      if (valid) assert (data == queue[1:0]);
    end
endmodule
