`default_nettype none
// Registers between the shell and the regions, for a fast clock: no path then leads from memory's
// answer through the stall to every register of a region, or from a region through a port's adder.
//
// A region makes each step one cycle after the shell, with the inputs of that step. The shell takes
// its outputs two steps later, so loads and divisions seem to take two steps more.
module shell_relay #(
  parameter int REGIONS = 1
) (
  input  logic                    clk_i,
  // The shell.
  input  logic [REGIONS-1:0]      start_i,
  input  logic [REGIONS-1:0]      advance_i,
  input  shell_pkg::to_region_t   shell_i,
  output shell_pkg::from_region_t shell_o,
  // The regions.
  output logic [REGIONS-1:0]      start_o,
  output logic [REGIONS-1:0]      advance_o,
  output shell_pkg::to_region_t   region_o,
  input  shell_pkg::from_region_t region_i
);
  shell_pkg::to_region_t inputs_q;
  shell_pkg::from_region_t held_q, latest;  // the outputs of the region's latest step
  logic steps, stepped_q;

  assign steps  = advance_i != '0;
  assign latest = stepped_q ? region_i : held_q;

  always_comb begin
    region_o = inputs_q;
    region_o.rst = shell_i.rst;
  end

  always_ff @(posedge clk_i) begin
    {start_o, advance_o, stepped_q, inputs_q} <= {start_i, advance_i, steps, shell_i};
    held_q <= latest;
    if (steps) shell_o <= latest;
    if (shell_i.rst) {advance_o, stepped_q, held_q, shell_o} <= '0;
  end
endmodule
