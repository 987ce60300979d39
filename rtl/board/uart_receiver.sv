`default_nettype none
// Eight data bits, no parity, one stop bit. valid_o is high for one cycle, in the middle of the stop
// bit. A byte without its stop bit is dropped.
module uart_receiver #(
  parameter int CLOCKS_PER_BIT = 50  // at least 4
) (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       line_i,  // asynchronous
  output logic       valid_o,
  output logic [7:0] data_o
);
  localparam int TIMER_BITS = $clog2(CLOCKS_PER_BIT);

  logic unsettled_q, line_q;
  logic [TIMER_BITS-1:0] timer_q;
  logic [3:0] bits_q;  // still to sample, of ten

  assign valid_o = bits_q == 4'd1 && timer_q == '0 && line_q;

  always_ff @(posedge clk_i) begin
    {line_q, unsettled_q} <= {unsettled_q, line_i};
    timer_q <= timer_q - 1'b1;
    if (bits_q == '0) begin
      timer_q <= TIMER_BITS'(CLOCKS_PER_BIT / 2 - 1);
      if (!line_q) bits_q <= 4'd10;
    end else if (timer_q == '0) begin
      timer_q <= TIMER_BITS'(CLOCKS_PER_BIT - 1);
      data_o  <= {line_q, data_o[7:1]};
      bits_q  <= bits_q == 4'd10 && line_q ? '0 : bits_q - 1'b1;
    end
    if (rst_i) {bits_q, line_q, unsettled_q} <= {4'd0, 2'b11};
  end
endmodule
