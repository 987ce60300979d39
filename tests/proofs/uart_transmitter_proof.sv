`default_nettype none
// The line carries a start bit, the byte from its lowest bit, and a stop bit, for five cycles each.
module uart_transmitter_proof (
  input logic       clk_i, valid_i,
  input logic [7:0] data_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic ready, line;
  uart_transmitter #(.CLOCKS_PER_BIT(5)) unit (.rst_i(first_q), .ready_o(ready), .line_o(line), .*);

  logic [9:0] owed_q;  // the stop bit is its highest 1
  logic [2:0] cycle_q;

  always_ff @(posedge clk_i) begin
    cycle_q <= ready || cycle_q == 3'd4 ? '0 : cycle_q + 1'b1;
    if (cycle_q == 3'd4) owed_q <= owed_q >> 1;
    if (valid_i && ready) owed_q <= {1'b1, data_i, 1'b0};
    if (first_q) {owed_q, cycle_q} <= '0;
  end

  always_comb if (!first_q) assert (ready == (owed_q == '0) && line == (ready || owed_q[0]));
endmodule
