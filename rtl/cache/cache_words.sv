`default_nettype none
// Turns an access of any alignment into accesses to whole words, and their results into its answer.
//
// A load across a word boundary takes two: the low word, then the high one. Such a store takes
// three, so that it is made whole or not at all: it asks whether it may write the low word, writes
// the high one, and then the low one.
//
// A word's address goes out with word_ready_i. What else belongs to it follows from the next cycle
// until word_served_i, and the answer comes a cycle after that.
module cache_words (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        valid_i,
  output logic        ready_o,
  input  logic [ 3:0] port_i,
  input  logic        write_i,
  input  logic [ 1:0] size_i,
  input  logic [31:0] address_i,
  input  logic [31:0] data_i,
  output logic [ 3:0] response_valid_o,
  output logic        response_write_o,
  output logic        response_refused_o,
  output logic [31:0] response_data_o,
  input  logic        word_ready_i,
  output logic [29:0] word_address_o,
  output logic        word_write_o,
  output logic [ 3:0] store_lanes_o,
  output logic [31:0] store_data_o,
  input  logic        word_served_i,
  input  logic        word_allowed_i,
  input  logic [31:0] word_data_i
);
  function automatic logic [31:0] rotate_down(input logic [31:0] word, input logic [1:0] bytes);
    logic [31:0] halved;
    halved = bytes[1] ? {word[15:0], word[31:16]} : word;
    rotate_down = bytes[0] ? {halved[7:0], halved[31:8]} : halved;
  endfunction

  logic [1:0] part_q;
  logic [3:0] low_lanes, high_lanes;
  logic crosses, high, last, asks_only;

  assign {high_lanes, low_lanes} = 8'({size_i[1], size_i[1], size_i != '0, 1'b1}) << address_i[1:0];
  assign crosses = high_lanes != '0;
  assign high = part_q[0];
  assign last = !crosses || (write_i ? part_q[1] : high);
  assign asks_only = write_i && crosses && part_q == '0;
  assign ready_o = word_ready_i && last;
  assign word_address_o = address_i[31:2] + 30'(high);

  // The word that is being served.
  logic [3:0] answer_to_q, lanes_q;
  logic [1:0] offset_q;
  logic first_q, doomed;
  logic [31:0] loaded;

  assign doomed = !first_q && response_refused_o;
  assign store_lanes_o = doomed ? '0 : lanes_q;
  assign loaded = rotate_down(word_data_i, offset_q);

  always_ff @(posedge clk_i) begin
    if (word_ready_i) begin
      answer_to_q  <= last ? port_i : '0;
      lanes_q      <= asks_only ? '0 : high ? high_lanes : low_lanes;
      offset_q     <= address_i[1:0];
      first_q      <= part_q == '0;
      word_write_o <= write_i;
      store_data_o <= rotate_down(data_i, -address_i[1:0]);
      if (valid_i) part_q <= last ? '0 : part_q + 1'b1;
    end

    response_valid_o <= word_served_i ? answer_to_q : '0;
    if (word_served_i) begin
      response_write_o   <= word_write_o;
      response_refused_o <= doomed || !word_allowed_i;
      for (int place = 0; place < 4; place++)
        if (lanes_q[2'(place)+offset_q]) response_data_o[place*8+:8] <= loaded[place*8+:8];
        else if (first_q) response_data_o[place*8+:8] <= '0;
    end
    if (rst_i) {part_q, response_valid_o} <= '0;
  end
endmodule
