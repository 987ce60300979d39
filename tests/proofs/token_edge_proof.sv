`default_nettype none
// Tokens are conserved. If iterations start only after a step in which the edge was ready, no more
// than its slack are ever under way, and the edge holds one back only when that many are.
module token_edge_proof (
  input logic       clk_i, rst_i, advance_i, enable_i, take_i, give_i, clear_i,
  input logic [7:0] slack_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic ready;
  token_edge #(.COUNT_BITS(3)) unit (.ready_o(ready), .*);

  logic enable_q, allowed_q;
  logic [7:0] slack_q, slack;
  logic [3:0] out_q, out;

  assign slack = slack_i == '0 ? 8'd1 : slack_i;
  assign out = out_q + take_i - give_i;

  always_ff @(posedge clk_i) begin
    {enable_q, slack_q} <= {enable_i, slack_i};
    if (advance_i) {out_q, allowed_q} <= {clear_i ? 4'b0 : out, ready};
    if (rst_i) {out_q, allowed_q} <= '0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else begin
      assume (enable_i == enable_q && slack_i == slack_q);
      assume (out <= 7 && (allowed_q || !take_i));
      assert (ready == (!enable_i || out < slack));
      if (enable_i) assert (out_q <= slack);
    end
endmodule
