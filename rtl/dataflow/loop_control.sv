`default_nettype none
// Runs a pipelined loop: step_o[n] is high while some iteration is in its step n.
//
// Iterations start at multiples of INTERVAL after start_i, whenever may_launch_i allows. They do
// not wait to learn whether they are wanted: each iteration says in its step DECISION, on repeat_i,
// whether there is to be another. If not, all younger ones vanish and no more start. leave_i, in
// that step or later, ends the loop. All inputs count only when advance_i is high.
// No combinational path runs from an input to an output.
module loop_control #(
  parameter int DEPTH    = 4,
  parameter int INTERVAL = 2,
  parameter int DECISION = 2,
  // For `binhls run`'s account: the intervals that ports and units, and then recurrences, allow.
  // verilator lint_off UNUSEDPARAM
  parameter int BY_PORTS       = 1,
  parameter int BY_RECURRENCES = 1
  // verilator lint_on UNUSEDPARAM
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             advance_i,
  input  logic             start_i,
  input  logic             may_launch_i,
  input  logic             repeat_i,
  input  logic             leave_i,
  output logic [DEPTH-1:0] step_o
);
  localparam logic [DEPTH-1:0] OLDER = {DEPTH{1'b1}} << DECISION;

  logic [INTERVAL-1:0] phase_q;  // One bit goes round for as long as iterations may start.
  logic                stop, launch;
  logic [   DEPTH-1:0] surviving;

  assign stop      = step_o[DECISION] && !repeat_i;
  assign launch    = phase_q[INTERVAL-1] && may_launch_i && !stop;
  assign surviving = leave_i ? '0 : stop ? step_o & OLDER : step_o;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      step_o  <= surviving << 1 | DEPTH'(start_i || launch);
      phase_q <= (stop ? '0 : phase_q << 1 | phase_q >> INTERVAL - 1) | INTERVAL'(start_i);
    end
    if (rst_i) begin
      step_o  <= '0;
      phase_q <= '0;
    end
  end

`ifdef BINHLS_RUN
  always_ff @(posedge clk_i)
    if (!rst_i && advance_i) begin
      if (step_o[DECISION])
        $c("bridge_charge(1, ", BY_PORTS - 1, ", ", BY_RECURRENCES - BY_PORTS, ", ",
           INTERVAL - BY_RECURRENCES, ");");
      if (phase_q[INTERVAL-1] && !may_launch_i) $c("bridge_charge(0, 0, 0, ", INTERVAL, ");");
    end
`endif

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (!rst_i && advance_i) begin
      if (leave_i) assert (stop || phase_q == '0);
      if (start_i) assert (step_o == '0 && phase_q == '0);
    end
`endif
endmodule
