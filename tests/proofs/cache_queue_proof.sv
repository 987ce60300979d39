`default_nettype none
// Each request comes out once and unchanged, loads before stores, and before any later cycle's.
module cache_queue_proof (
  input logic       clk_i, pause_i, ready_i,
  input logic [3:0] request_i, write_i, mark_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic memory_ready, valid, write;
  logic [3:0] port, owed_q, write_q, mark_q;
  logic [1:0] size;
  logic [31:0] address, data;
  logic [127:0] words;

  assign words = {32'(mark_i[3]), 32'(mark_i[2]), 32'(mark_i[1]), 32'(mark_i[0])};

  cache_queue unit (
    .rst_i(first_q), .memory_ready_o(memory_ready), .memory_request_i(request_i),
    .memory_write_i(write_i), .memory_size_i({1'b0, mark_i[3], 1'b0, mark_i[2], 1'b0, mark_i[1], 1'b0, mark_i[0]}),
    .memory_address_i(words << 1), .memory_data_i(words << 2), .valid_o(valid), .port_o(port),
    .write_o(write), .size_o(size), .address_o(address), .data_o(data), .*
  );

  always_ff @(posedge clk_i) begin
    owed_q <= first_q ? '0 : request_i | owed_q & ~(valid && ready_i ? port : '0);
    if (memory_ready) {write_q, mark_q} <= {write_i, mark_i};
  end

  logic mark;
  assign mark = (mark_q & port) != '0;

  always_comb
    if (!first_q) begin
      assume (memory_ready || request_i == '0);
      assert (valid == (owed_q != '0));
      assert (memory_ready == (!valid && !pause_i));
      if (valid) begin
        assert (port != '0 && (port & (port - 1'b1)) == '0 && (port & ~owed_q) == '0);
        assert (write == ((write_q & port) != '0) && size == 2'(mark));
        assert (address == 32'(mark) << 1 && data == 32'(mark) << 2);
        if (write) assert ((owed_q & ~write_q) == '0);
      end
    end
endmodule
