`default_nettype none
// The scratchpad's controller in the place of a board's accelerator. No board has a core, so the
// host stands in for it and for external memory, through these registers. The controller's own are
// at their offsets, below the first.
//
//   0x100  write  a request's address        read  the address of the burst under way
//   0x104  write  a request's data           read  the last answer's data
//   0x108  write  makes the request: bit 0 fetch, 1 wide, 7:4 the bytes to write
//          read   bit 0 answered, 1 fault, 2 not the controller's, 3 a burst is under way,
//                 4 it writes, 30:16 its words
//   0x10c  write  moves a word of the burst, and is its data if the burst reads
//          read   the next word of a burst that writes
module accelerator (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic [  0:0] switches_i,
  output logic         busy_o,
  output logic         step_o,
  input  logic         bus_valid_i,
  output logic         bus_ready_o,
  input  logic         bus_write_i,
  input  logic [ 11:0] bus_address_i,
  input  logic [ 31:0] bus_data_i,
  output logic [ 31:0] bus_data_o,
  input  logic         memory_ready_i,
  output logic [  3:0] memory_request_o,
  output logic [  3:0] memory_write_o,
  output logic [  7:0] memory_size_o,
  output logic [127:0] memory_address_o,
  output logic [127:0] memory_data_o,
  input  logic [  3:0] response_valid_i,
  input  logic [  3:0] response_write_i,
  input  logic [  3:0] response_refused_i,
  input  logic [127:0] response_data_i
);
  localparam logic [11:0] ADDRESS = 12'h100, DATA = 12'h104, REQUEST = 12'h108, BURST = 12'h10c;

  logic writes, request_q, ready, moves_q, answers, fault, not_mine, bursts, burst_writes;
  logic [31:0] address_q, data_q, word_q, answer, answer_q, burst_address, burst_data, own;
  logic [14:0] burst_words;
  logic [7:0] kind_q;
  logic [2:0] verdict_q;

  assign writes = bus_valid_i && bus_write_i;

  spm #(
    .BYTES          (spm_size_pkg::BYTES),
    .MINICACHE_BYTES(spm_size_pkg::MINICACHE_BYTES),
    .TLB_ENTRIES    (spm_size_pkg::TLB_ENTRIES)
  ) controller (
    .clk_i,
    .rst_i,
    .register_write_i (writes),
    .register_i       (bus_address_i),
    .register_data_i  (bus_data_i),
    .register_data_o  (own),
    .request_valid_i  (request_q),
    .request_ready_o  (ready),
    .request_fetch_i  (kind_q[0]),
    .request_wide_i   (kind_q[1]),
    .request_write_i  (kind_q[7:4]),
    .request_address_i(address_q[31:2]),
    .request_data_i   (data_q),
    .answer_valid_o   (answers),
    .answer_last_o    (),
    .answer_fault_o   (fault),
    .answer_not_mine_o(not_mine),
    .answer_data_o    (answer),
    .memory_valid_o   (bursts),
    .memory_write_o   (burst_writes),
    .memory_address_o (burst_address),
    .memory_words_o   (burst_words),
    .memory_data_o    (burst_data),
    .memory_ready_i   (moves_q),
    .memory_data_i    (word_q)
  );

  always_ff @(posedge clk_i) begin
    if (ready) request_q <= 1'b0;
    if (answers) {verdict_q, answer_q} <= {not_mine, fault, 1'b1, answer};
    if (writes && bus_address_i == ADDRESS) address_q <= bus_data_i;
    if (writes && bus_address_i == DATA) data_q <= bus_data_i;
    if (writes && bus_address_i == REQUEST) {request_q, kind_q, verdict_q} <= {1'b1, bus_data_i[7:0], 3'b0};
    moves_q <= writes && bus_address_i == BURST;
    word_q  <= bus_data_i;
    if (rst_i) {request_q, moves_q, verdict_q} <= '0;
  end

  always_comb
    case (bus_address_i)
      ADDRESS: bus_data_o = burst_address;
      DATA:    bus_data_o = answer_q;
      REQUEST: bus_data_o = {1'b0, burst_words, 11'b0, burst_writes, bursts, verdict_q};
      BURST:   bus_data_o = burst_data;
      default: bus_data_o = own;
    endcase

  assign bus_ready_o = 1'b1;
  assign {busy_o, step_o, memory_request_o, memory_write_o, memory_size_o} = '0;
  assign {memory_address_o, memory_data_o} = '0;
endmodule
