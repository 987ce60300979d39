`default_nettype none
// The registers of sim/board/protocol.h. Accesses to the accelerator's are passed on.
module link_registers #(
  parameter int SWITCHES = 1
) (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                valid_i,
  output logic                ready_o,
  input  logic                write_i,
  input  logic [        12:0] address_i,
  output logic [        31:0] data_o,
  // The accelerator.
  output logic                bus_valid_o,
  input  logic                bus_ready_i,
  input  logic [        31:0] bus_data_i,
  input  logic                busy_i,
  input  logic                step_i,
  input  logic [SWITCHES-1:0] switches_i,
  // The cache.
  input  logic                settled_i,
  input  logic                paused_i,
  input  logic [        26:0] line_i,
  input  logic                fetch_i,
  input  logic                evict_i,
  output logic                beat_o,
  input  logic [        31:0] beat_data_i,
  input  logic [         3:0] beat_dirty_i,
  output logic                done_o
);
  localparam int WAIT_BITS = $clog2(link_pkg::EVENT_WAIT);
  localparam int SWITCH_WORDS = (SWITCHES + 31) / 32;

  logic [31:0] cycles_q, steps_q, offset, events;
  logic [WAIT_BITS-1:0] waited_q;
  logic counted_q, stepped_q, own, moves_line;
  logic [SWITCH_WORDS*32-1:0] switches;

  assign offset = 32'(address_i);
  assign own = address_i[12];
  assign switches = (SWITCH_WORDS * 32)'(switches_i);
  assign events = (fetch_i ? link_pkg::EVENT_FETCH : 0) | (evict_i ? link_pkg::EVENT_EVICT : 0)
      | (settled_i ? link_pkg::EVENT_SETTLED : 0);
  assign ready_o = own ? offset != link_pkg::EVENT || events != '0 || waited_q == '1
      : bus_valid_o && bus_ready_i;
  assign moves_line = valid_i && (fetch_i || evict_i);
  assign beat_o = moves_line && offset == link_pkg::BEAT;
  assign done_o = moves_line && write_i && offset == link_pkg::DONE;

  always_comb begin
    data_o = own ? '0 : bus_data_i;
    if (offset == link_pkg::VERSION) data_o = data_o | link_pkg::THIS_VERSION;
    if (offset == link_pkg::EVENT) data_o = data_o | {line_i, 5'b0} | events;
    if (offset == link_pkg::CYCLES) data_o = data_o | cycles_q;
    if (offset == link_pkg::STEPS) data_o = data_o | steps_q;
    if (offset == link_pkg::BEAT) data_o = data_o | beat_data_i;
    if (offset == link_pkg::DIRTY) data_o = data_o | 32'(beat_dirty_i);
    for (int word = 0; word < SWITCH_WORDS; word++)
      if (offset == link_pkg::SWITCHES + 4 * word) data_o = data_o | switches[word*32+:32];
  end

  always_ff @(posedge clk_i) begin
    bus_valid_o <= valid_i && !own && !ready_o;
    waited_q <= valid_i ? waited_q + 1'b1 : '0;
    {counted_q, stepped_q} <= {busy_i && !paused_i, step_i};
    if (counted_q) cycles_q <= cycles_q + 1'b1;
    if (stepped_q) steps_q <= steps_q + 1'b1;
    if (rst_i) {bus_valid_o, counted_q, stepped_q, cycles_q, steps_q} <= '0;
  end
endmodule
