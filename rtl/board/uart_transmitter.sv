`default_nettype none
// Eight data bits, no parity, one stop bit.
module uart_transmitter #(
  parameter int CLOCKS_PER_BIT = 50
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       valid_i,
  output logic       ready_o,
  input  logic [7:0] data_i,
  output logic       line_o
);
  localparam int TIMER_BITS = $clog2(CLOCKS_PER_BIT);

  logic [TIMER_BITS-1:0] timer_q;
  logic [3:0] bits_q;  // still to send, of ten
  logic [7:0] data_q;

  assign ready_o = bits_q == '0;

  always_ff @(posedge clk_i) begin
    timer_q <= ready_o || timer_q == '0 ? TIMER_BITS'(CLOCKS_PER_BIT - 1) : timer_q - 1'b1;
    if (ready_o) begin
      data_q <= data_i;
      if (valid_i) {bits_q, line_o} <= {4'd10, 1'b0};
    end else if (timer_q == '0) begin
      {data_q, line_o} <= {1'b1, data_q};
      bits_q <= bits_q - 1'b1;
    end
    if (rst_i) {bits_q, line_o} <= {4'd0, 1'b1};
  end
endmodule
