`default_nettype none
// Each command makes one access, with the bytes that it came in, and a read's reply is the word read.
// A byte has only its highest and lowest bits here.
module link_commands_proof (
  input logic       clk_i, request_valid_i, bus_ready_i,
  input logic [1:0] bits_i,
  input logic [3:0] read_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic ready, reply_valid, valid, write;
  logic [7:0] reply;
  logic [12:0] address;
  logic [31:0] data;

  link_commands unit (
    .rst_i(first_q), .request_ready_o(ready), .request_i({bits_i[1], 6'b0, bits_i[0]}),
    .reply_valid_o(reply_valid), .reply_o(reply), .bus_valid_o(valid), .bus_write_o(write),
    .bus_address_o(address), .bus_data_o(data),
    .bus_data_i({8'(read_i[3]), 8'(read_i[2]), 8'(read_i[1]), 8'(read_i[0])}), .*
  );

  logic [2:0] count_q;
  logic [5:0] lowest_q;  // of each byte of the command
  logic [4:0] owed_q;  // the reply, below a 1
  logic writes_q;

  always_ff @(posedge clk_i) begin
    if (request_valid_i && ready) begin
      count_q <= count_q + 1'b1;
      lowest_q[count_q] <= bits_i[0];
      if (count_q == 3'd1) writes_q <= bits_i[1];
    end
    owed_q <= owed_q > 5'd1 ? owed_q >> 1 : owed_q;
    if (valid && bus_ready_i) {count_q, owed_q} <= {3'd0, writes_q ? 5'd1 : {1'b1, read_i}};
    if (first_q) {count_q, owed_q} <= {3'd0, 5'd1};
  end

  always_comb
    if (!first_q) begin
      assert (valid == (count_q == (writes_q ? 3'd6 : 3'd2)));
      assert (reply_valid == (owed_q > 5'd1) && ready == !(valid || reply_valid));
      if (valid) assert ({write, address[8], address[0]} == {writes_q, lowest_q[1:0]});
      if (valid && write) assert ({data[24], data[16], data[8], data[0]} == lowest_q[5:2]);
      if (reply_valid) assert (reply == 8'(owed_q[0]));
    end
endmodule
