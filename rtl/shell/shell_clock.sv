`default_nettype none
// A region's clock and its data inputs. On a chip these are plain wires.
//
// A simulator works out all logic that hangs on a clock, whether or not anything has changed. Under
// `binhls run` a region therefore gets a clock edge and fresh inputs only for a reset or a step, so
// that idle and stalled regions cost no time. Nothing in a region changes otherwise, and the shell
// heeds its outputs only in a step, so neither can tell the difference.
module shell_clock #(
  parameter int WIDTH = 1
) (
  input  logic             clk_i,
  input  logic             wake_i,
  input  logic [WIDTH-1:0] data_i,
  output logic             clk_o,
  output logic [WIDTH-1:0] data_o
);
`ifdef BINHLS_RUN
  logic awake_q, settled;
  assign settled = !clk_i && wake_i;
  assign clk_o   = clk_i && awake_q;
  always_ff @(negedge clk_i) awake_q <= wake_i;
  always_ff @(posedge settled) data_o <= data_i;
`else
  logic unused;
  assign unused = wake_i;
  assign clk_o  = clk_i;
  assign data_o = data_i;
`endif
endmodule
