`default_nettype none
// Whatever the region asks within its contract, and however long memory takes: every load gets its
// own answer two steps later, every store reaches memory once, in its step, and the port waits only
// while memory owes it something. Memory answers a load with its address's lowest bit, and refuses
// it if that is 1.
module shell_port_proof (
  input logic       clk_i, rst_i, end_i, step_i, memory_ready_i, response_valid_i,
  input logic       request_i, write_i, stream_i, flush_i, base_i, offset_i, stride_i,
  input logic [2:0] count_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  localparam int DEPTH = 4;

  logic ready, settled, refused, poison, memory_request, memory_write;
  logic [31:0] data, memory_address;
  logic ended_q;

  // Memory: the unanswered accesses, oldest first.
  logic [2:0] owed_q, owed;
  logic [DEPTH-1:0] addresses_q, writes_q;

  shell_port #(.DEPTH(DEPTH)) unit (
    .forget_i(ended_q), .ready_o(ready), .settled_o(settled), .refused_o(refused), .size_i(2'd0),
    .base_i(32'(base_i)), .offset_i(16'(offset_i)), .stride_i(16'(stride_i)),
    .count_i(32'(count_i)), .data_o(data), .poison_o(poison), .memory_request_o(memory_request),
    .memory_write_o(memory_write), .memory_size_o(), .memory_address_o(memory_address),
    .response_write_i(writes_q[0]), .response_refused_i(addresses_q[0]),
    .response_data_i(32'(addresses_q[0])), .*
  );

  assign owed = owed_q - response_valid_i;

  always_ff @(posedge clk_i) begin
    owed_q <= owed + memory_request;
    addresses_q <= addresses_q >> response_valid_i | DEPTH'(memory_request && memory_address[0]) << owed;
    writes_q <= writes_q >> response_valid_i | DEPTH'(memory_request && memory_write) << owed;
    ended_q <= ended_q ? owed != 0 : end_i;
    if (rst_i) {owed_q, addresses_q, writes_q, ended_q} <= '0;
  end

  // The region: its open stream, and the loads of the last two steps.
  logic open_q, next_q, stride_q, address;
  logic [2:1] loaded_q, address_q;

  assign address = base_i ^ offset_i;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      open_q <= !flush_i && (open_q || (request_i && stream_i));
      if (!open_q) stride_q <= stride_i;
      if (request_i) next_q <= address ^ (open_q ? stride_q : stride_i);
      loaded_q  <= {loaded_q[1] && !(open_q && flush_i), request_i && !write_i};
      address_q <= {address_q[1], address};
    end
    if (rst_i || ended_q) {open_q, loaded_q} <= '0;
  end

  always_comb begin
    assume (rst_i == first_q);
    if (!rst_i) begin
      if (step_i) assume (ready && memory_ready_i && !ended_q);
      if (response_valid_i) assume (owed_q != 0);
      if (request_i && stream_i) assume (!write_i && !flush_i);
      if (request_i && open_q && !flush_i) assume (!write_i && address == next_q);

      if (step_i && loaded_q[2]) assert (data[0] == address_q[2] && poison == address_q[2]);
      assert ((memory_request && memory_write) == (step_i && request_i && write_i));
      if (memory_request && memory_write) assert (memory_address[0] == address);
      if (memory_request) assert (memory_ready_i && !ended_q && owed_q < DEPTH);
      assert (refused == (response_valid_i && writes_q[0] && addresses_q[0]));
      assert (settled == (owed == 0));
      if (owed_q == 0) assert (ready);
    end
  end
endmodule
