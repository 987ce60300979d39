`default_nettype none
// Keeps all four ports busy: out[2 i] = a[i] + b[i], and out[2 i + 1] = a[i] - b[i]. The words at
// sp are a, b, out, the count, the stride, log2 of the size, and the count promised to the streams.
// Streams are used only while edge 0 is off. An a[i] of 0 ends the loop early, by exit 1. On the way
// out, port 0 copies the count to the word below sp, which shows any answer left from its stream.
module region_1000 (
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
  logic [4:1] prologue_q;  // bit n: n steps after the start
  logic [3:1] epilogue_q;
  logic [2:1] loaded_q;
  logic looping_q, early_q, streams, loads, early, last, unused;
  logic [31:0] a_q, b_q, out_q, left_q, promised_q, a, b;
  logic [15:0] stride_q;
  logic [1:0] size_q;

  region_1000_c0_c1 socket (
    .enable_i (edges_i[0]),
    .streams_o(streams)
  );

  assign {b, a} = data_i[63:0];
  assign early = loaded_q[2] && a == '0;
  assign last = looping_q && (early || (left_q == '0 && !loaded_q[1]));
  assign loads = looping_q && left_q != '0 && !last;
  assign unused = ^{sp_i, edges_i[31:1], quotient_i, poison_i[3:2]};

  always_comb begin
    {done_o, fault_o, flush_o, divide_o, divide_signed_o, request_o, write_o, on_stack_o, stream_o} = '0;
    {exit_o, size_o, base_o, data_o, offset_o, stride_o, count_o, dividend_o, divisor_o} = '0;
    if (prologue_q[2:1] != '0 || epilogue_q[1] || epilogue_q[3]) {size_o, on_stack_o} = {8'haa, 4'hf};
    if (prologue_q[1]) {request_o, offset_o} = {4'b1111, 16'd12, 16'd8, 16'd4, 16'd0};
    if (prologue_q[2]) {request_o, offset_o} = {4'b0111, 16'd0, 16'd24, 16'd20, 16'd16};
    if (looping_q) begin
      request_o = {{2{loaded_q[2] && !early}}, {2{loads}}};
      write_o = 4'b1100;
      stream_o = {2'b00, {2{streams}}};
      size_o = {4'b1010, size_q, size_q};
      base_o = {out_q, out_q, b_q, a_q};
      offset_o = {16'd4, 48'd0};
      data_o = {a - b, a + b, 64'd0};
      stride_o = {32'd0, stride_q, stride_q};
      count_o = promised_q - 1;
      flush_o = last;
      fault_o = loaded_q[2] && (poison_i[0] || (poison_i[1] && !early));
    end
    if (epilogue_q[1]) {request_o, offset_o} = {4'b0001, 64'd12};
    if (epilogue_q[3]) begin
      {request_o, write_o, offset_o[15:0], data_o[31:0]} = {4'b0001, 4'b0001, -16'd4, a};
      {done_o, exit_o} = {1'b1, 8'(early_q)};
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      prologue_q <= {prologue_q[3:1], start_i};
      looping_q <= prologue_q[4] || (looping_q && !last);
      loaded_q <= {loaded_q[1] && !last, loads};
      epilogue_q <= {epilogue_q[2:1], last};
      if (prologue_q[3]) {left_q, out_q, b_q, a_q} <= data_i;
      if (prologue_q[4]) {promised_q, size_q, stride_q} <= {data_i[95:64], b[1:0], a[15:0]};
      if (loads) begin
        a_q <= a_q + 32'($signed(stride_q));
        b_q <= b_q + 32'($signed(stride_q));
        left_q <= left_q - 1;
      end
      if (loaded_q[2]) out_q <= out_q + 8;
      if (last) early_q <= early;
    end
    if (rst_i) {prologue_q, looping_q, loaded_q, epilogue_q} <= '0;
  end
endmodule
