`default_nettype none
// The board design on an iCE40, which runs from its oscillator. Two more switches, after those of
// the edges, number the image that follows this one. A press of the button boots it.
module chip (
  input  logic clk_i,
  input  logic uart_rx_i,
  input  logic button_ni,
  output logic uart_tx_o,
  output logic led_o
);
  localparam int PRESS_BITS = $clog2(chip_pkg::CLOCK_HZ / 100);  // 10 ms or more outlast a bounce

  // Block RAM does not work in the first microseconds after a load.
  logic [8:0] age_q = '0;
  always_ff @(posedge clk_i) if (!age_q[8]) age_q <= age_q + 1'b1;

  logic [chip_pkg::SWITCHES-1:0] switches;
  logic [1:0] next_image;
  logic busy;

  chip_switches luts (.on_o({next_image, switches}));

  board #(
    .CLOCK_HZ   (chip_pkg::CLOCK_HZ),
    .BAUD       (chip_pkg::BAUD),
    .CACHE_BYTES(chip_pkg::CACHE_BYTES),
    .SWITCHES   (chip_pkg::SWITCHES)
  ) board (
    .clk_i,
    .rst_i     (!age_q[8]),
    .switches_i(switches),
    .uart_rx_i,
    .uart_tx_o,
    .busy_o    (busy)
  );

  assign led_o = !busy;

  // The boot waits for the release, or the next image would see the same press.
  logic [1:0] pressed_q = '0;
  logic [PRESS_BITS:0] held_q = '0;
  logic boot_q = 1'b0;

  always_ff @(posedge clk_i) begin
    pressed_q <= {pressed_q[0], !button_ni};
    if (!held_q[PRESS_BITS]) held_q <= pressed_q[1] ? held_q + 1'b1 : '0;
    else if (!pressed_q[1]) boot_q <= 1'b1;
  end

  SB_WARMBOOT warm_boot (
    .BOOT(boot_q),
    .S1  (next_image[1]),
    .S0  (next_image[0])
  );
endmodule
