`default_nettype none
// A region's clock. On the chip it is the one clock. In simulation it ticks only from the region's
// reset or first step to the end of that run, so that idle regions cost no time. Nothing in a region
// changes without a reset or a step, so it cannot tell the difference.
module shell_clock (
  input  logic clk_i,
  input  logic wake_i,
  input  logic busy_i,  // keeps it ticking through stalls, in which a faulty region might move
  output logic clk_o
);
`ifdef SYNTHESIS
  assign clk_o = clk_i;
`else
  logic awake_q;
  always_ff @(negedge clk_i) awake_q <= wake_i || (awake_q && busy_i);
  assign clk_o = clk_i && awake_q;
`endif
endmodule
