`default_nettype none
// Iterations are conserved. A run completes just those that come before the first one to be
// dropped, and all that it was asked for if none is. It ends with none left in flight.
module veal_kernel_proof (
  input logic       clk_i, rst_i, advance_i, runs_i, must_finish_i,
  input logic [2:0] count_i, drops_i,
  input logic [1:0] interval_i, stages_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  veal_types_pkg::record_t record;
  veal_types_pkg::kernel_t kernel;
  logic running, finished, fault;
  logic [31:0] completed, shape;

  assign shape = 32'(interval_i) | 32'(stages_i) << veal_pkg::RUN_STAGES |
      32'(must_finish_i) << veal_pkg::RUN_MUST_FINISH;
  assign record = {runs_i, 4'(veal_pkg::RECORD_RUN), 27'd0, 32'(count_i), shape};
  veal_kernel unit (
    .clk_i, .rst_i, .advance_i, .start_i(1'b0), .record_i(record), .drops_i(16'({drops_i[2], |drops_i[2:1], |drops_i})),
    .kernel_o(kernel), .finished_o(finished), .fault_o(fault),
    .completes_o(), .completed_o(completed)
  );

  logic [2:0] expected_q, older;
  logic [15:0] live;
  logic must_finish_q, has_dropped_q, has_begun_q;

  assign live = kernel.live;
  assign running = has_begun_q && !finished;
  assign older = drops_i[2] ? 3'd0 : 3'(live[2]) + 3'(!drops_i[1] && live[1]);

  always_ff @(posedge clk_i)
    if (advance_i && runs_i) begin
      {expected_q, must_finish_q, has_dropped_q} <= {count_i, must_finish_i, 1'b0};
    end else if (advance_i && drops_i != '0) begin
      {expected_q, has_dropped_q} <= {3'(completed) + older, 1'b1};
    end

  always_ff @(posedge clk_i) has_begun_q <= !rst_i && (advance_i ? runs_i || running : has_begun_q);

  always_comb
    if (first_q) assume (rst_i);
    else begin
      if (runs_i) assume (!running && !finished && interval_i != 0 && stages_i != 0);
      assume ((drops_i & ~live[2:0]) == '0);
      if (!running) assert (live == '0);
      if (finished) assert (completed == 32'(expected_q));
      if (finished) assert (fault == (must_finish_q && has_dropped_q));
    end
endmodule
