`default_nettype none
// One operand. It is fetched in the step before its use, since there is no time in a step for both
// a choice this wide and an operation. What the units are still working out then is passed by.
//
// It keeps its own copy of every stream's FIFO, since a RAM has only one read port. A FIFO is
// addressed by iteration, so nothing is ever popped.
module veal_operand #(
  parameter int REGISTERS  = 16,
  parameter int RESULTS    = 6,
  parameter int GENERATORS = 4,
  parameter int SLOTS      = 4
) (
  input  logic                     clk_i,
  input  logic                     advance_i,
  input  logic [GENERATORS*38-1:0] answers_i,  // answer_t
  // The step of the fetch.
  input  logic [ 7:0]              source_i,
  input  logic [ 1:0]              iteration_i,
  input  logic [63:0]              immediates_i,
  input  logic [REGISTERS*32-1:0]  registers_i,
  input  logic [RESULTS*7-1:0]     destinations_i,  // the valid bit and index of each write
  // The step of the use.
  input  logic [RESULTS*32-1:0]    results_i,
  output logic [31:0]              value_o
);
  localparam int SLOT_BITS = SLOTS > 1 ? $clog2(SLOTS) : 1;

  logic [GENERATORS*32-1:0] streamed;
  for (genvar generator = 0; generator < GENERATORS; generator++) begin : fifos
    logic [31:0] values[4 << SLOT_BITS];
    logic valid, unused;
    logic [2:0] slot;
    logic [1:0] iteration;
    logic [31:0] value;
    assign {valid, slot, iteration, value} = answers_i[generator*38+:38];
    assign streamed[generator*32+:32] = values[{source_i[SLOT_BITS-1:0], iteration_i}];
    assign unused = ^slot;
    always_ff @(posedge clk_i)
      if (advance_i && valid) values[{slot[SLOT_BITS-1:0], iteration}] <= value;
  end

  logic [31:0] constant, register, stream;
  veal_choice #(.COUNT(4)) of_constants (
    .words_i({immediates_i, 32'd1, 32'd0}), .index_i(source_i[5:0]), .word_o(constant)
  );
  veal_choice #(.COUNT(REGISTERS)) of_registers (
    .words_i(registers_i), .index_i(source_i[5:0]), .word_o(register)
  );
  veal_choice #(.COUNT(GENERATORS)) of_streams (
    .words_i(streamed), .index_i(6'(source_i[5:3])), .word_o(stream)
  );

  logic [31:0] kind, fetched, fetched_q;
  logic [RESULTS-1:0] passes, passes_q;
  logic was_fetched_q;

  assign kind = 32'({source_i[7:6], 6'd0});
  assign fetched = kind == veal_pkg::FROM_REGISTER ? register
      : kind == veal_pkg::FROM_STREAM ? stream : constant;
  for (genvar port = 0; port < RESULTS; port++) begin : bypass
    assign passes[port] = kind == veal_pkg::FROM_RESULT ? source_i[5:0] == 6'(port)
        : kind == veal_pkg::FROM_REGISTER && destinations_i[port*7+:7] == {1'b1, source_i[5:0]};
  end

  always_ff @(posedge clk_i)
    if (advance_i) {fetched_q, was_fetched_q, passes_q} <= {fetched, passes == '0, passes};

  always_comb begin
    value_o = {32{was_fetched_q}} & fetched_q;
    for (int port = 0; port < RESULTS; port++) value_o |= {32{passes_q[port]}} & results_i[port*32+:32];
  end
endmodule
