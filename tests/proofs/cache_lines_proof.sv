`default_nettype none
// One bit of memory is followed through a cache of two lines of two words. Loads see its last value,
// it is written back only if it was stored to, and whenever the cache is empty, memory has it and
// the core may change it.
module cache_lines_proof (
  input logic       clk_i, flush_i, valid_i, write_i, lane_i, bit_i, moves_i, other_i, core_flips_i,
  input logic [2:0] address_i,
  input logic [1:0] rights_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  localparam logic [2:0] WATCHED = 3'b011;

  logic [2:0] serving_q;
  logic [1:0] rights_q, beats_q;
  logic memory_q, value_q, stored_q;

  logic empty, ready, served, allowed, fetch, evict, beat, done, at_line, at_word, stores;
  logic [1:0] line;
  logic [31:0] data, beat_data;
  logic [3:0] dirty;

  assign beat = (fetch || evict) && moves_i && !beats_q[1];
  assign done = (fetch || evict) && moves_i && beats_q[1];
  assign at_line = line == WATCHED[2:1];
  assign at_word = at_line && beats_q[0] == WATCHED[0];
  assign stores = served && serving_q == WATCHED && write_i && lane_i && allowed;

  cache_lines #(.INDEX_BITS(1), .LINE_BITS(2), .BEAT_BITS(1)) unit (
    .rst_i(first_q), .empty_o(empty), .paused_o(), .ready_o(ready),
    .lanes_i(4'(lane_i)), .data_i(32'(bit_i)), .served_o(served), .allowed_o(allowed), .data_o(data),
    .line_o(line), .fetch_o(fetch), .evict_o(evict), .beat_i(beat),
    .beat_data_i(32'(at_word ? memory_q : other_i)), .beat_data_o(beat_data), .beat_dirty_o(dirty),
    .done_i(done), .readable_i(at_line ? rights_q[0] : rights_i[0]),
    .writable_i(at_line ? rights_q[1] : rights_i[1]), .*
  );

  always_ff @(posedge clk_i) begin
    rights_q <= rights_q;
    beats_q <= first_q || done ? '0 : beats_q + beat;
    if (valid_i && ready) serving_q <= address_i;
    if (stores) {value_q, stored_q} <= {bit_i, 1'b1};
    if (evict && beat && at_word && dirty[0]) memory_q <= beat_data[0];
    if (first_q || empty) {memory_q, value_q, stored_q} <= {{2{memory_q ^ core_flips_i}}, 1'b0};
  end

  always_comb
    if (!first_q) begin
      if (served && serving_q == WATCHED) assert (allowed == rights_q[write_i] && data[0] == value_q);
      if (evict && beat && at_word && dirty[0]) assert (stored_q);
      if (empty) assert (memory_q == value_q && !fetch && !evict);
    end
endmodule
