`default_nettype none
// One unit's share of the control store: a word for each cycle of the kernel. word_o and is_set_o
// are those of the cycle that next_cycle named in the step before.
module veal_control #(
  parameter int KIND   = 0,
  parameter int UNIT   = 0,
  parameter int CYCLES = 16
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  veal_types_pkg::record_t record_i,
  input  veal_types_pkg::kernel_t kernel_i,
  output logic                    is_set_o,
  output logic                    is_live_o,    // it is set, and its stage holds an iteration
  output logic [ 1:0]             iteration_o,  // of that stage
  output logic [11:0]             detail_o,
  output logic [ 3:0]             stage_o,
  output logic [31:0]             x_o,
  output logic [31:0]             y_o
);
  localparam int BITS = CYCLES > 1 ? $clog2(CYCLES) : 1;

  logic [79:0] words[1 << BITS];
  logic [(1 << BITS)-1:0] set_q;
  logic [BITS-1:0] written, wanted;
  logic write, unused;

  assign write = record_i.valid && record_i.kind == 4'(KIND) && record_i.unit == 6'(UNIT);
  assign written = BITS'(record_i.cycle);
  assign wanted = BITS'(kernel_i.next_cycle);
  assign is_live_o = is_set_o && kernel_i.live[stage_o];
  assign iteration_o = kernel_i.iteration - stage_o[1:0];
  assign unused = ^{record_i.cycle, kernel_i.next_cycle};

  always_ff @(posedge clk_i)
    if (advance_i) begin
      if (write) words[written] <= {record_i.low, record_i.value, record_i.y};
      if (write) set_q[written] <= 1'b1;
      if (kernel_i.clear) set_q <= '0;
      {detail_o, stage_o, x_o, y_o} <= words[wanted];
      is_set_o <= set_q[wanted];
    end
endmodule
