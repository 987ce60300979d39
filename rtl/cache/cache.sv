`default_nettype none
// Memory for the accelerator on a real chip: a write-back cache in block RAM, with the contract of
// rtl/shell/README.md on one side and whole lines on the other. It serves one access a cycle.
//
// The core may change memory between runs, so the cache writes back and forgets every line once the
// accelerator is idle. A run's stores are in memory only when settled_o is high.
module cache #(
  parameter int BYTES = 16384  // a power of two
) (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         busy_i,
  output logic         settled_o,
  output logic         paused_o,  // a line is on its way, and the accelerator makes no step
  // The accelerator.
  output logic         memory_ready_o,
  input  logic [  3:0] memory_request_i,
  input  logic [  3:0] memory_write_i,
  input  logic [  7:0] memory_size_i,
  input  logic [127:0] memory_address_i,
  input  logic [127:0] memory_data_i,
  output logic [  3:0] response_valid_o,
  output logic [  3:0] response_write_o,
  output logic [  3:0] response_refused_o,
  output logic [127:0] response_data_o,
  // Lines of 32 bytes, as in cache_lines.
  output logic [ 26:0] line_o,
  output logic         fetch_o,
  output logic         evict_o,
  input  logic         beat_i,
  input  logic [ 31:0] beat_data_i,
  output logic [ 31:0] beat_data_o,
  output logic [  3:0] beat_dirty_o,
  input  logic         done_i,
  input  logic         readable_i,
  input  logic         writable_i
);
  logic busy_q, empty;
  always_ff @(posedge clk_i) busy_q <= busy_i;
  assign settled_o = !busy_q && empty;

  logic access_valid, access_ready, access_write;
  logic [3:0] access_port;
  logic [1:0] access_size;
  logic [31:0] access_address, access_data;

  cache_queue queue (
    .clk_i,
    .rst_i,
    .pause_i  (paused_o),
    .memory_ready_o,
    .memory_request_i,
    .memory_write_i,
    .memory_size_i,
    .memory_address_i,
    .memory_data_i,
    .valid_o  (access_valid),
    .ready_i  (access_ready),
    .port_o   (access_port),
    .write_o  (access_write),
    .size_o   (access_size),
    .address_o(access_address),
    .data_o   (access_data)
  );

  logic word_ready, word_write, word_served, word_allowed, write, refused;
  logic [29:0] word_address;
  logic [3:0] store_lanes;
  logic [31:0] store_data, word_data, data;

  cache_words words (
    .clk_i,
    .rst_i,
    .valid_i           (access_valid),
    .ready_o           (access_ready),
    .port_i            (access_port),
    .write_i           (access_write),
    .size_i            (access_size),
    .address_i         (access_address),
    .data_i            (access_data),
    .response_valid_o,
    .response_write_o  (write),
    .response_refused_o(refused),
    .response_data_o   (data),
    .word_ready_i      (word_ready),
    .word_address_o    (word_address),
    .word_write_o      (word_write),
    .store_lanes_o     (store_lanes),
    .store_data_o      (store_data),
    .word_served_i     (word_served),
    .word_allowed_i    (word_allowed),
    .word_data_i       (word_data)
  );

  assign response_write_o = {4{write}};
  assign response_refused_o = {4{refused}};
  assign response_data_o = {4{data}};

  cache_lines #(
    .INDEX_BITS($clog2(BYTES / 32))
  ) lines (
    .flush_i  (!busy_q),
    .empty_o  (empty),
    .valid_i  (access_valid),
    .ready_o  (word_ready),
    .address_i(word_address),
    .write_i  (word_write),
    .lanes_i  (store_lanes),
    .data_i   (store_data),
    .served_o (word_served),
    .allowed_o(word_allowed),
    .data_o   (word_data),
    .*
  );
endmodule
