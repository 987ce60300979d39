`default_nettype none
// One unit's share of the control store: a word for each cycle of the kernel. The word that
// cycle_ahead names is the next one a step later, when its operands are fetched, and then the
// current one.
module veal_control #(
  parameter int KIND   = 0,
  parameter int UNIT   = 0,
  parameter int CYCLES = 16
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  veal_types_pkg::record_t record_i,
  input  veal_types_pkg::kernel_t kernel_i,
  output logic                    next_is_set_o,
  output logic [ 3:0]             next_iteration_o,
  output logic [63:0]             next_bits_o,  // Y and X
  output logic                    is_live_o,    // it is set, and its stage holds an iteration
  output logic [ 3:0]             iteration_o,  // of that stage
  output logic [11:0]             detail_o,
  output logic [ 3:0]             stage_o,
  output logic [63:0]             bits_o
);
  localparam int BITS = CYCLES > 1 ? $clog2(CYCLES) : 1;

  logic [79:0] words[1 << BITS];
  logic [(1 << BITS)-1:0] set_q;
  logic [BITS-1:0] written, wanted;
  logic [15:0] next_low_q;
  logic write, is_set_q, stage_is_live, unused;

  assign write = record_i.valid && record_i.kind == 4'(KIND) && record_i.unit == 6'(UNIT);
  assign written = BITS'(record_i.cycle);
  assign wanted = BITS'(kernel_i.cycle_ahead);
  assign is_live_o = is_set_q && stage_is_live;
  assign next_iteration_o = kernel_i.next_iteration - next_low_q[3:0];
  assign unused = ^{record_i.cycle, kernel_i.cycle_ahead};
  veal_choice #(.COUNT(16), .WIDTH(1)) of_stages (
    .words_i(kernel_i.live), .index_i(7'(stage_o)), .word_o(stage_is_live)
  );

  always_ff @(posedge clk_i)
    if (advance_i) begin
      if (write) words[written] <= {record_i.low, record_i.y, record_i.value};
      set_q <= (set_q | (1 << BITS)'(write) << written) & {(1 << BITS){!kernel_i.clear}};
      {next_is_set_o, next_low_q, next_bits_o} <= {kernel_i.reads && set_q[wanted], words[wanted]};
      {is_set_q, detail_o, stage_o, bits_o} <= {next_is_set_o, next_low_q, next_bits_o};
      iteration_o <= next_iteration_o;
    end
endmodule
