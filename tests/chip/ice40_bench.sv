// Gives a bitstream that icebox_vlog has turned into Verilog the ports that tests/board/serve.cpp
// drives. The chip resets itself, and has its own switches.
module ice40_bench (
  input  logic clk_i, rst_i, uart_rx_i, switches_i,
  output logic uart_tx_o
);
  chip chip (.clk_i, .uart_rx_i, .uart_tx_o, .button_ni(1'b1), .led_o());
endmodule
