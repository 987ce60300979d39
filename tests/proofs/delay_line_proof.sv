`default_nettype none
// The line gives what the registers that it stands for would, whichever iterations start, and
// whichever vanish on their way.
module delay_line_proof (
  input logic       clk_i, rst_i, advance_i, leave_i, launch_i,
  input logic [2:0] vanishing_i,
  input logic [1:0] value_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  localparam int DEPTH = 4;

  logic [DEPTH:0] step_q;
  logic stopped_q;
  logic [2*DEPTH-1:0] links_q;
  logic [1:0] value;

  delay_line #(.WIDTH(2), .DEPTH(DEPTH)) unit (
    .push_i(step_q[0]), .pop_i(step_q[DEPTH]), .value_o(value), .*
  );

  // As in loop_control, the youngest iterations vanish, and none starts after them.
  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      step_q <= step_q >> vanishing_i << vanishing_i << 1
          | (DEPTH + 1)'(launch_i && !stopped_q && vanishing_i == '0);
      stopped_q <= stopped_q || vanishing_i != '0;
      links_q <= links_q << 2 | (2 * DEPTH)'(value_i);
    end
    if (rst_i || advance_i && leave_i) {step_q, stopped_q} <= '0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else if (step_q[DEPTH]) assert (value == links_q[2*DEPTH-1-:2]);
endmodule
