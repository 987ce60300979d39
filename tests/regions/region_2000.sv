`default_nettype none
// Divides the word at sp by the next one, unsigned and then signed in consecutive steps, and stores
// the quotients in the two words after them, followed by the high words of the unsigned and the
// signed product. Its exit is the state of its eight edges. A divisor of 0xdead makes it lose its
// control token, and one of 0xbad fails an assertion.
module region_2000 (
  input  logic         clk_i, rst_i, advance_i, start_i,
  input  logic [31:0]  sp_i, edges_i, quotient_i,
  input  logic [127:0] data_i,
  input  logic [3:0]   poison_i,
  output logic         done_o, fault_o, flush_o, divide_o, divide_signed_o,
  output logic [3:0]   request_o, write_o, on_stack_o, stream_o,
  output logic [7:0]   exit_o, size_o,
  output logic [127:0] base_o, data_o,
  output logic [63:0]  offset_o, stride_o,
  output logic [31:0]  count_o, dividend_o, divisor_o
);
  logic [5:1] step_q;  // bit n: n steps after the start
  logic [63:0] operands_q, product, signed_product;
  logic unused;

  assign product = 64'(operands_q[31:0]) * 64'(operands_q[63:32]);
  assign signed_product = $signed(operands_q[31:0]) * $signed(operands_q[63:32]);
  assign unused = ^{product[31:0], signed_product[31:0], edges_i[31:8], data_i[127:64], poison_i};

  always_comb begin
    {done_o, fault_o, flush_o, divide_o, divide_signed_o, request_o, write_o, on_stack_o, stream_o} = '0;
    {exit_o, size_o, base_o, data_o, offset_o, stride_o, count_o, dividend_o, divisor_o} = '0;
    if (step_q != '0) {size_o, base_o} = {8'haa, {4{sp_i}}};
    if (step_q[1]) {request_o, offset_o} = {4'b0011, 32'd0, 16'd4, 16'd0};
    if (step_q[3]) {divide_o, divisor_o, dividend_o} = {1'b1, data_i[63:0]};
    if (step_q[4]) {divide_o, divide_signed_o, divisor_o, dividend_o} = {2'b11, operands_q};
    if (step_q[5:4] != '0) begin
      {request_o, write_o, data_o[31:0]} = {4'b0001, 4'b0001, quotient_i};
      offset_o[15:0] = step_q[4] ? 16'd8 : 16'd12;
    end
    if (step_q[4]) begin
      {request_o[2:1], write_o[2:1], offset_o[47:16]} = {4'b1111, 16'd20, 16'd16};
      data_o[95:32] = {signed_product[63:32], product[63:32]};
    end
    if (step_q[5]) {done_o, exit_o} = {1'b1, edges_i[7:0]};
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      step_q <= {step_q[4] && operands_q[63:32] != 32'hdead, step_q[3:1], start_i};
      operands_q <= data_i[63:0];
    end
    if (rst_i) step_q <= '0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i && step_q[4]) assert (operands_q[63:32] != 32'hbad);
`endif
endmodule
