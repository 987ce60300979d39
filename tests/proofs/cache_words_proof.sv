`default_nettype none
// Over a memory of two words, each with its own rights, accesses of every size and alignment get the
// answers of a memory of bytes, and a refused store changes nothing. A byte holds one bit here.
module cache_words_proof (
  input logic       clk_i, valid_i, write_i, serves_i,
  input logic [1:0] size_i,
  input logic [2:0] address_i,
  input logic [3:0] bits_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  function automatic logic [31:0] spread(input logic [3:0] bits);
    spread = {8'(bits[3]), 8'(bits[2]), 8'(bits[1]), 8'(bits[0])};
  endfunction

  logic ready, word_ready, word_write, served, allowed, response_write, refused;
  logic [3:0] response_valid, lanes;
  logic [29:0] word_address;
  logic [31:0] store_data, response_data;

  // The words, served after any delay.
  logic [7:0] words_q;
  logic [3:0] rights_q;  // to read each word, then to write each
  logic holds_q, word_q;

  assign served = holds_q && serves_i;
  assign word_ready = !holds_q || served;
  assign allowed = rights_q[{word_write, word_q}];

  cache_words unit (
    .rst_i(first_q), .ready_o(ready), .port_i(4'b0100), .address_i(32'(address_i)),
    .data_i(spread(bits_i)), .response_valid_o(response_valid), .response_write_o(response_write),
    .response_refused_o(refused), .response_data_o(response_data), .word_ready_i(word_ready),
    .word_address_o(word_address), .word_write_o(word_write), .store_lanes_o(lanes),
    .store_data_o(store_data), .word_served_i(served), .word_allowed_i(allowed),
    .word_data_i(spread(word_q ? words_q[7:4] : words_q[3:0])), .*
  );

  // The bytes, changed at once. Only one of them is followed.
  logic [2:0] watched_q;
  logic [1:0] place;
  logic [2:0] bytes, last, distance;
  logic byte_q, covers, permitted;

  assign bytes = 3'd1 << size_i;
  assign last = address_i + bytes - 1'b1;
  assign distance = watched_q - address_i;
  assign place = distance[1:0];
  assign covers = distance < bytes;
  assign permitted = rights_q[{write_i, address_i[2]}] && rights_q[{write_i, last[2]}];

  typedef struct packed {
    logic valid, write, refused, covers, value;
    logic [1:0] place, size;
  } answer_t;

  answer_t serving_q, answer_q;
  logic [9:0] waiting_q;
  logic waits_q;

  always_ff @(posedge clk_i) begin
    {watched_q, rights_q} <= {watched_q, rights_q};
    {waits_q, waiting_q} <= {valid_i && !ready, write_i, size_i, address_i, bits_i};
    if (word_ready) {holds_q, word_q} <= {valid_i, word_address[0]};
    for (int at = 0; at < 8; at++)
      if (!first_q && served && word_write && allowed && word_q == at / 4 && lanes[at%4])
        words_q[at] <= store_data[at%4*8];

    if (valid_i && ready && write_i && permitted && covers) byte_q <= bits_i[place];
    if (word_ready) serving_q <= {valid_i && ready, write_i, !permitted, covers, byte_q, place, size_i};
    answer_q <= served ? serving_q : '0;
    if (first_q) {waits_q, holds_q, serving_q, answer_q, byte_q} <= 21'(words_q[watched_q]);
  end

  always_comb
    if (!first_q) begin
      assume (size_i != 2'd3);
      if (waits_q) assume (valid_i && waiting_q == {write_i, size_i, address_i, bits_i});

      assert (response_valid == {1'b0, answer_q.valid, 2'b0});
      if (answer_q.valid) assert ({response_write, refused} == {answer_q.write, answer_q.refused});
      if (answer_q.valid && !answer_q.write && !refused) begin
        assert (response_data >> (8 << answer_q.size) == '0);
        if (answer_q.covers) assert (response_data[{answer_q.place, 3'b0}] == answer_q.value);
      end
      if (!holds_q && !waits_q) assert (words_q[watched_q] == byte_q);
    end
endmodule
