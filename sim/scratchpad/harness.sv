`default_nettype none
// Gives the scratchpad's controller an accelerator's ports, so that one bench, one bridge and one
// synthesis script serve both. mirror.c has the other side of each assignment.
module accelerator (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         switches_i,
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
  logic [14:0] words;

  spm #(
    .BYTES          (spm_size_pkg::BYTES),
    .MINICACHE_BYTES(spm_size_pkg::MINICACHE_BYTES),
    .TLB_ENTRIES    (spm_size_pkg::TLB_ENTRIES)
  ) controller (
    .clk_i,
    .rst_i,
    .register_write_i (bus_valid_i && bus_write_i),
    .register_i       (bus_address_i),
    .register_data_i  (bus_data_i),
    .register_data_o  (bus_data_o),
    .request_valid_i  (response_valid_i[0]),
    .request_fetch_i  (response_valid_i[1]),
    .request_wide_i   (response_valid_i[2]),
    .request_write_i  (response_write_i),
    .request_address_i(response_data_i[31:2]),
    .request_data_i   (response_data_i[63:32]),
    .memory_data_i    (response_data_i[95:64]),
    .memory_ready_i,
    .memory_valid_o   (memory_request_o[0]),
    .request_ready_o  (memory_request_o[1]),
    .answer_valid_o   (memory_request_o[2]),
    .answer_last_o    (memory_request_o[3]),
    .memory_write_o   (memory_write_o[0]),
    .answer_fault_o   (memory_write_o[1]),
    .answer_not_mine_o(memory_write_o[2]),
    .memory_address_o (memory_address_o[31:0]),
    .memory_words_o   (words),
    .answer_data_o    (memory_data_o[63:32]),
    .memory_data_o    (memory_data_o[95:64])
  );

  assign memory_address_o[127:32] = 96'(words);
  assign {memory_data_o[127:96], memory_data_o[31:0], memory_write_o[3], memory_size_o} = '0;
  assign {busy_o, step_o, bus_ready_o} = '0;
endmodule
