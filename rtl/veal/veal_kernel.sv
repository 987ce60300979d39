`default_nettype none
// Runs the kernel of a modulo schedule. An iteration enters stage 0 in each interval until the
// count is reached, and the stages that hold none do nothing, which makes prologue and epilogue.
//
// drops_i names the stage of an iteration that is not to be completed, and all stages before it.
// From the next step on those are empty, and no more start. finished_o is high for one step once the
// rest are done.
module veal_kernel (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    advance_i,
  input  logic                    start_i,  // of a whole offload
  input  veal_types_pkg::record_t record_i,
  input  logic [15:0]             drops_i,
  output veal_types_pkg::kernel_t kernel_o,
  output logic                    finished_o,
  output logic                    fault_o,
  output logic                    completes_o,  // an iteration ended in the step before
  output logic [31:0]             completed_o
);
  logic [31:0] waiting_q;  // iterations that have yet to start
  logic [31:0] completed_q;  // a step late, since drops_i comes too late for so many enables
  logic [15:0] live_q, stages_q, surviving, moved;
  logic [4:0] ahead_q, last_cycle_q;
  logic [3:0] next_iteration_q;
  logic running_q, clears_q, must_finish_q, stopped_q, wraps_next_q, wraps_q;
  logic runs, is_single, drops, launches, unused;

  assign runs = record_i.valid && 32'(record_i.kind) == veal_pkg::RECORD_RUN;
  assign is_single = record_i.y[5:0] == 6'd1;
  assign drops = drops_i[0];
  assign surviving = live_q & ~drops_i;
  assign launches = waiting_q != '0 && !stopped_q && !drops;
  assign moved = {surviving[14:0], launches} & stages_q;
  assign kernel_o = {clears_q, runs || running_q, ahead_q, live_q, next_iteration_q};
  assign completed_o = completed_q + 32'(completes_o);
  assign fault_o = (running_q || finished_o) && must_finish_q && stopped_q;
  assign unused = ^{record_i.unit, record_i.cycle, record_i.low, record_i.y};

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      finished_o <= running_q && wraps_q && moved == '0;
      clears_q <= start_i || finished_o;
      completes_o <= running_q && wraps_q && (surviving & ~(stages_q >> 1)) != '0;
      completed_q <= completed_o;
      ahead_q <= running_q && ahead_q != last_cycle_q ? ahead_q + 1'b1 : '0;
      {wraps_q, wraps_next_q} <= {wraps_next_q, ahead_q == last_cycle_q};
      if (wraps_next_q) next_iteration_q <= next_iteration_q + 1'b1;
      if (running_q) begin
        live_q <= wraps_q ? moved : surviving;
        stopped_q <= stopped_q || drops;
      end
      if (running_q && wraps_q) begin
        if (!stopped_q && waiting_q != '0) waiting_q <= waiting_q - 1'b1;
        running_q <= moved != '0;
      end
      // A run opens with one step at the end of an empty interval, which fetches the first operands.
      if (runs) begin
        waiting_q <= record_i.value;
        last_cycle_q <= record_i.y[4:0] - 1'b1;
        {wraps_q, wraps_next_q, ahead_q} <= {1'b1, is_single, 5'(!is_single)};
        stages_q <= ~(16'hffff << record_i.y[veal_pkg::RUN_STAGES+:5]);
        must_finish_q <= record_i.y[veal_pkg::RUN_MUST_FINISH];
        {running_q, stopped_q, completed_q, next_iteration_q} <= {1'b1, 37'd0};
      end
    end
    if (rst_i) {running_q, finished_o, live_q} <= '0;
  end
endmodule
