`default_nettype none
// Iterations are conserved. One starts at every multiple of the interval that is allowed, until one
// decides to be the last. Each then moves once in a step, and vanishes only if it is younger than
// that one, or when the loop is left.
module loop_control_proof (
  input logic       clk_i, rst_i, advance_i,
  input logic [3:0] start_i, may_launch_i, repeat_i, leave_i
);
  localparam int DEPTH = 6;

  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;
  always_comb if (first_q) assume (rst_i);

  for (genvar shape = 0; shape < 4; shape++) begin : shapes
    localparam int INTERVAL = shape % 2 ? 3 : 1;
    localparam int DECISION = shape / 2 ? 4 : 0;

    logic [DEPTH-1:0] step, expected_q;
    loop_control #(.DEPTH(DEPTH), .INTERVAL(INTERVAL), .DECISION(DECISION)) unit (
      .start_i(start_i[shape]), .may_launch_i(may_launch_i[shape]), .repeat_i(repeat_i[shape]),
      .leave_i(leave_i[shape]), .step_o(step), .*
    );

    logic open_q, decided_q, last, due;
    logic [1:0] since_q;  // steps since the last multiple of the interval

    assign last = step[DECISION] && !repeat_i[shape];
    assign due  = open_q && since_q == INTERVAL - 1;

    always_ff @(posedge clk_i) begin
      if (advance_i) begin
        open_q <= start_i[shape] || (open_q && !last);
        decided_q <= !start_i[shape] && (decided_q || last);
        since_q <= start_i[shape] || due ? '0 : since_q + 1'b1;
        expected_q[0] <= start_i[shape] || (due && may_launch_i[shape] && !last);
        for (int age = 1; age < DEPTH; age++)
          expected_q[age] <= expected_q[age-1] && !leave_i[shape] && !(last && age <= DECISION);
      end
      if (rst_i) {open_q, decided_q, expected_q} <= '0;
    end

    always_comb
      if (!first_q) begin
        if (start_i[shape]) assume (!open_q && step == 0);
        if (leave_i[shape]) assume (last || !open_q);
        assert (step == expected_q);
        if (decided_q) assert (step[DECISION:0] == 0);
      end
  end
endmodule
