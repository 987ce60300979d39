`default_nettype none
// An access to the accelerator reaches it once, and no other does. The cache gets beats only while
// it moves a line. The counters' lowest bits follow their events.
module link_registers_proof (
  input logic        clk_i, valid_i, write_i, bus_ready_i, busy_i, step_i, paused_i, fetch_i, evict_i,
  input logic [12:0] address_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic ready, bus_valid, beat, done;
  logic [31:0] data;

  link_registers unit (
    .rst_i(first_q), .ready_o(ready), .data_o(data), .bus_valid_o(bus_valid), .bus_data_i(32'd5),
    .switches_i(1'b1), .settled_i(1'b0), .line_i(27'b0), .beat_o(beat), .beat_data_i(32'b0),
    .beat_dirty_i(4'b0), .done_o(done), .*
  );

  logic waits_q;
  logic [12:0] address_q;
  logic [1:0] odd_q, was_odd_q;

  always_ff @(posedge clk_i) begin
    {waits_q, address_q} <= {!first_q && valid_i && !ready, address_i};
    {was_odd_q, odd_q} <= first_q ? '0 : {odd_q, odd_q ^ {busy_i && !paused_i, step_i}};
  end

  always_comb
    if (!first_q) begin
      if (waits_q) assume (valid_i && address_i == address_q);
      assert ((bus_valid && bus_ready_i) == (valid_i && ready && address_i < link_pkg::VERSION));
      if (bus_valid) assert (data == 32'd5);
      if (beat || done) assert (ready && (fetch_i || evict_i));
      if (address_i == link_pkg::CYCLES) assert (data[0] == was_odd_q[1]);
      if (address_i == link_pkg::STEPS) assert (data[0] == was_odd_q[0]);
    end
endmodule
