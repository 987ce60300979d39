`default_nettype none
// One memory port. To the region, every load is answered two steps after its request: ready_o
// stays low until that is so. An answer passes from memory to data_o in the cycle it arrives, or
// else waits in the FIFO. README.md has the contracts of both sides.
module shell_port #(
  parameter bit STREAMS = 1'b1,
  parameter int DEPTH   = 16     // of the FIFO, and the most accesses that memory holds at once
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        forget_i,   // the run is over: drop the stream and all answers
  output logic        ready_o,    // depends on registers and response_* alone
  input  logic        step_i,     // only with ready_o and memory_ready_i, never with forget_i
  output logic        settled_o,  // no access is pending after this cycle, unless one is made in it
  output logic        refused_o,  // memory refuses a store
  // The region's side.
  input  logic        request_i,
  input  logic        write_i,
  input  logic [ 1:0] size_i,
  input  logic [31:0] base_i,
  input  logic [15:0] offset_i,
  input  logic        stream_i,
  input  logic [15:0] stride_i,
  input  logic [31:0] count_i,
  input  logic        flush_i,
  output logic [31:0] data_o,
  output logic        poison_o,
  // Memory's side.
  input  logic        memory_ready_i,
  output logic        memory_request_o,
  output logic        memory_write_o,
  output logic [ 1:0] memory_size_o,
  output logic [31:0] memory_address_o,
  input  logic        response_valid_i,
  input  logic        response_write_i,
  input  logic        response_refused_i,
  input  logic [31:0] response_data_i
);
  localparam int PENDING_BITS = $clog2(DEPTH) + 1;

  logic [PENDING_BITS-1:0] pending_q;  // accesses that memory has not answered
  logic [PENDING_BITS-1:0] unwanted_q;  // the oldest of them, left over from a flushed stream
  logic [PENDING_BITS-1:0] still_pending;
  logic [2:1] loaded_q;  // bit n: the region asked for a load n steps ago
  logic clear, room, answered, asked;
  logic [31:0] address;

  assign clear = rst_i || forget_i;
  assign room = !pending_q[PENDING_BITS-1];
  assign ready_o = room && (answered || !loaded_q[2]);
  assign settled_o = pending_q == PENDING_BITS'(response_valid_i);
  assign refused_o = response_valid_i && response_write_i && response_refused_i;
  assign still_pending = pending_q - PENDING_BITS'(response_valid_i);
  assign asked = step_i && request_i;
  assign address = base_i + {{16{offset_i[15]}}, offset_i};

  logic stream_active, stream_eager, stream_ahead, streaming, abandon, prefetch;
  logic [31:0] stream_next;
  logic [ 1:0] stream_size;

  assign abandon = STREAMS && stream_active && flush_i && step_i;
  assign streaming = STREAMS && stream_active && !abandon;
  assign prefetch = streaming && stream_eager && room && memory_ready_i && !forget_i;

  assign memory_request_o = prefetch || (asked && !(streaming && stream_ahead));
  assign memory_write_o = !streaming && write_i;
  assign memory_size_o = streaming ? stream_size : size_i;
  assign memory_address_o = streaming ? stream_next : address;

  // Without STREAMS nothing reads the generator, and synthesis drops it. Two of the FIFO's slots
  // are kept for the loads that the region has asked for and not yet used.
  stream_address #(
    .MAX_LEAD(DEPTH - 2)
  ) generator (
    .clk_i,
    .open_i   (asked && stream_i),
    .first_i  (address),
    .stride_i,
    .size_i,
    .count_i,
    .close_i  (!STREAMS || clear || (step_i && flush_i)),
    .active_o (stream_active),
    .address_o(stream_next),
    .size_o   (stream_size),
    .eager_o  (stream_eager),
    .ahead_o  (stream_ahead),
    .fetch_i  (memory_request_o),
    .take_i   (asked)
  );

  stream_fifo #(
    .WIDTH(33),
    .DEPTH(DEPTH)
  ) answers (
    .clk_i,
    .clear_i(clear || abandon),
    .push_i (response_valid_i && !response_write_i && !(STREAMS && unwanted_q != '0)),
    .data_i ({response_refused_i, response_data_i}),
    .valid_o(answered),
    .pop_i  (step_i && loaded_q[2]),
    .data_o ({poison_o, data_o})
  );

  always_ff @(posedge clk_i) begin
    pending_q <= memory_request_o ? still_pending + 1'b1 : still_pending;
    if (step_i) loaded_q <= {loaded_q[1] && !abandon, request_i && !write_i};
    if (abandon) unwanted_q <= still_pending;
    else if (response_valid_i && unwanted_q != '0) unwanted_q <= unwanted_q - 1'b1;
    if (clear) {loaded_q, unwanted_q} <= '0;
    if (rst_i) pending_q <= '0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (!rst_i) begin
      if (step_i) assert (ready_o && memory_ready_i && !forget_i);
      if (response_valid_i) assert (pending_q != '0);
      if (asked) assert (size_i != 2'd3);
      if (asked && (stream_i || streaming)) assert (!write_i);
    end
`endif
endmodule
