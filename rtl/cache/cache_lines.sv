`default_nettype none
// The direct-mapped store of the cache. Each byte has a dirty bit, so only bytes that were stored
// to go back to memory, and each line has the rights that memory gave it.
//
// A word's address is taken when valid_i and ready_o are high. write_i, lanes_i and data_i follow
// from the next cycle until served_o, which on a hit is that very cycle.
//
// fetch_o or evict_o stays high, with line_o, until done_i. Before that, each beat_i moves one word,
// from the lowest up. A fetch may leave out the words if it gives neither right.
//
// The lines in use are linked in a list, so a flush takes time only for those.
module cache_lines #(
  parameter int INDEX_BITS = 9,
  parameter int LINE_BITS  = 27,  // a word's address is its line's, then its beat's
  parameter int BEAT_BITS  = 3
) (
  input  logic                           clk_i,
  input  logic                           rst_i,
  input  logic                           flush_i,  // drop lines while there is nothing to serve
  output logic                           empty_o,
  output logic                           paused_o,
  // Words.
  input  logic                           valid_i,
  output logic                           ready_o,
  input  logic [LINE_BITS+BEAT_BITS-1:0] address_i,
  input  logic                           write_i,
  input  logic [3:0]                     lanes_i,
  input  logic [31:0]                    data_i,
  output logic                           served_o,
  output logic                           allowed_o,
  output logic [31:0]                    data_o,
  // Lines.
  output logic [LINE_BITS-1:0]           line_o,
  output logic                           fetch_o,
  output logic                           evict_o,
  input  logic                           beat_i,
  input  logic [31:0]                    beat_data_i,
  output logic [31:0]                    beat_data_o,
  output logic [3:0]                     beat_dirty_o,
  input  logic                           done_i,
  input  logic                           readable_i,
  input  logic                           writable_i
);
  localparam int ENTRY_BITS = 5 + INDEX_BITS + LINE_BITS;

  typedef enum logic [1:0] {
    CLEAR,
    SERVE,
    EVICT,
    FETCH
  } state_e;

  typedef struct packed {
    logic                 valid;
    logic                 dirty;
    logic                 readable;
    logic                 writable;
    logic [INDEX_BITS:0]  older;  // the next line of the list, below a bit that says there is one
    logic [LINE_BITS-1:0] line;
  } entry_t;

  state_e state_q;
  logic holds_word_q, drops_line_q;  // the work in hand, which is on line index_q
  logic stale_q;  // the RAMs' outputs are not yet those of that line
  logic [LINE_BITS-1:0] line_q;
  logic [INDEX_BITS-1:0] index_q, offered_index, read_index;
  logic [BEAT_BITS-1:0] word_q, read_word, beat_q, beat_d;
  logic [INDEX_BITS:0] newest_q;
  entry_t entry_q, entry_d;

  logic looks, peeks, hit, stores, misses, drops, takes, starts_drop, fetched;

  assign looks = state_q == SERVE && !stale_q;
  assign hit = entry_q.valid && entry_q.line == line_q;
  assign served_o = looks && holds_word_q && hit;
  assign allowed_o = write_i ? entry_q.writable : entry_q.readable;
  assign stores = served_o && write_i && entry_q.writable;
  assign misses = looks && holds_word_q && !hit;
  assign drops = looks && drops_line_q && !entry_q.dirty;
  assign ready_o = served_o || (state_q == SERVE && !holds_word_q && !drops_line_q);
  assign takes = valid_i && ready_o;
  assign starts_drop = flush_i && newest_q[INDEX_BITS] && !valid_i && !holds_word_q && !drops_line_q;
  assign fetched = fetch_o && done_i;

  assign empty_o = !newest_q[INDEX_BITS] && !holds_word_q;
  assign paused_o = state_q != SERVE;
  assign fetch_o = state_q == FETCH && !stale_q;
  assign evict_o = state_q == EVICT && !stale_q;
  assign line_o = fetch_o ? line_q : entry_q.line;
  assign beat_data_o = data_o;

  // Folding higher bits into the index keeps arrays that lie a power of two apart out of each
  // other's way.
  assign offered_index = address_i[BEAT_BITS+:INDEX_BITS] ^ address_i[BEAT_BITS+INDEX_BITS+:INDEX_BITS];
  assign beat_d = state_q == SERVE ? '0 : beat_q + BEAT_BITS'(beat_i);

  // Whether the word in hand hits is known too late to choose the RAMs' address. So they read for
  // the next word in any case, and a miss takes a cycle to read its own line again.
  assign peeks = state_q == SERVE && !drops_line_q && !(holds_word_q && stale_q);
  assign read_index = starts_drop ? newest_q[INDEX_BITS-1:0] : peeks ? offered_index : index_q;
  assign read_word = state_q == EVICT ? beat_d : peeks ? address_i[BEAT_BITS-1:0] : word_q;

  logic writes_entry, starts_evict;

  assign writes_entry = state_q == CLEAR || stores || drops || done_i;
  assign starts_evict = entry_q.dirty && (misses || (looks && drops_line_q));

  always_comb begin
    entry_d = entry_q;
    entry_d.valid = state_q != CLEAR && !drops;
    entry_d.dirty = state_q == SERVE && holds_word_q;
    if (fetch_o) begin
      entry_d.readable = readable_i;
      entry_d.writable = writable_i;
      entry_d.line = line_q;
      if (!entry_q.valid) entry_d.older = newest_q;
    end
  end

  always_ff @(posedge clk_i) begin
    beat_q  <= beat_d;
    stale_q <= writes_entry || starts_evict || misses;
    if (state_q == CLEAR) index_q <= index_q + 1'b1;
    if (starts_drop) index_q <= newest_q[INDEX_BITS-1:0];
    if (takes) {index_q, line_q, word_q} <= {offered_index, address_i};
    if (ready_o) holds_word_q <= valid_i;
    if (starts_drop || drops) drops_line_q <= starts_drop;
    if (fetched && !entry_q.valid) newest_q <= {1'b1, index_q};
    if (drops) newest_q <= entry_q.older;

    if (done_i || (state_q == CLEAR && index_q == '1)) state_q <= SERVE;
    if (misses) state_q <= FETCH;
    if (starts_evict) state_q <= EVICT;
    if (rst_i) state_q <= CLEAR;
    if (rst_i) {holds_word_q, drops_line_q, newest_q, index_q} <= '0;
  end

  // What is read in the cycle of a write is never used.
  (* no_rw_check *) logic [ENTRY_BITS-1:0] entries[1<<INDEX_BITS];

  always_ff @(posedge clk_i) begin
    if (writes_entry) entries[index_q] <= entry_d;
    entry_q <= entries[read_index];
  end

  logic [INDEX_BITS+BEAT_BITS-1:0] write_at, read_at;

  assign write_at = {index_q, fetch_o ? beat_q : word_q};
  assign read_at = {read_index, read_word};

  for (genvar lane = 0; lane < 4; lane++) begin : lanes
    (* no_rw_check *) logic [8:0] bytes[1<<(INDEX_BITS+BEAT_BITS)];
    logic [8:0] byte_q;

    assign {beat_dirty_o[lane], data_o[lane*8+:8]} = byte_q;

    always_ff @(posedge clk_i) begin
      if (fetch_o ? beat_i : stores && lanes_i[lane])
        bytes[write_at] <= fetch_o ? {1'b0, beat_data_i[lane*8+:8]} : {1'b1, data_i[lane*8+:8]};
      byte_q <= bytes[read_at];
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i && (beat_i || done_i)) assert (fetch_o || evict_o);
`endif
endmodule
