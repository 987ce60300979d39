`default_nettype none
// Takes the requests that the four ports make in one cycle, and hands them on one at a time, loads
// before stores. The requests go straight into registers, and memory_ready_o comes from registers,
// so the cache adds nothing to the accelerator's longest path.
module cache_queue (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         pause_i,
  output logic         memory_ready_o,
  input  logic [  3:0] memory_request_i,
  input  logic [  3:0] memory_write_i,
  input  logic [  7:0] memory_size_i,
  input  logic [127:0] memory_address_i,
  input  logic [127:0] memory_data_i,
  output logic         valid_o,
  input  logic         ready_i,
  output logic [  3:0] port_o,  // one-hot
  output logic         write_o,
  output logic [  1:0] size_o,
  output logic [ 31:0] address_o,
  output logic [ 31:0] data_o
);
  logic [3:0] waiting_q, write_q, loads, candidates;
  logic [7:0] size_q;
  logic [127:0] address_q, data_q;

  assign valid_o = waiting_q != '0;
  assign memory_ready_o = !valid_o && !pause_i;
  assign loads = waiting_q & ~write_q;
  assign write_o = loads == '0;
  assign candidates = write_o ? waiting_q : loads;
  assign port_o = candidates & ~(candidates << 1 | candidates << 2 | candidates << 3);

  always_comb begin
    {size_o, address_o, data_o} = '0;
    for (int port = 0; port < 4; port++)
      if (port_o[port]) begin
        size_o    = size_o | size_q[port*2+:2];
        address_o = address_o | address_q[port*32+:32];
        data_o    = data_o | data_q[port*32+:32];
      end
  end

  always_ff @(posedge clk_i) begin
    if (!valid_o) begin
      waiting_q <= memory_request_i;
      write_q   <= memory_write_i;
      size_q    <= memory_size_i;
      address_q <= memory_address_i;
      data_q    <= memory_data_i;
    end else if (ready_i) begin
      waiting_q <= waiting_q & ~port_o;
    end
    if (rst_i) waiting_q <= '0;
  end
endmodule
