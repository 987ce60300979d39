`default_nettype none
// The board design on an ECP5. A PLL makes its clock, and it is in reset until that has locked.
module chip (
  input  logic clk_i,
  input  logic uart_rx_i,
  output logic uart_tx_o,
  output logic led_o
);
  logic clk, locked;
  logic [3:0] locked_q = '0;
  logic [chip_pkg::SWITCHES-1:0] switches;

  // The loop filter's settings are those that Trellis's ecppll gives every PLL.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV    (chip_pkg::INPUT_DIVISOR),
    .CLKFB_DIV   (chip_pkg::FEEDBACK_DIVISOR),
    .CLKOP_DIV   (chip_pkg::OUTPUT_DIVISOR),
    .CLKOP_CPHASE((chip_pkg::OUTPUT_DIVISOR - 1) / 2),
    .CLKOP_ENABLE("ENABLED"),
    .FEEDBK_PATH ("CLKOP")
  ) pll (
    .CLKI        (clk_i),
    .CLKFB       (clk),
    .CLKOP       (clk),
    .LOCK        (locked),
    .RST         (1'b0),
    .STDBY       (1'b0),
    .ENCLKOP     (1'b0),
    .PLLWAKESYNC (1'b0),
    .PHASESEL0   (1'b0),
    .PHASESEL1   (1'b0),
    .PHASEDIR    (1'b1),
    .PHASESTEP   (1'b1),
    .PHASELOADREG(1'b1)
  );

  always_ff @(posedge clk) locked_q <= {locked_q[2:0], locked};

  chip_switches luts (.on_o(switches));

  board #(
    .CLOCK_HZ   (chip_pkg::CLOCK_HZ),
    .BAUD       (chip_pkg::BAUD),
    .CACHE_BYTES(chip_pkg::CACHE_BYTES),
    .SWITCHES   (chip_pkg::SWITCHES)
  ) board (
    .clk_i     (clk),
    .rst_i     (!locked_q[3]),
    .switches_i(switches),
    .uart_rx_i,
    .uart_tx_o,
    .busy_o    (led_o)
  );
endmodule
