`default_nettype none
// Fetches one operand, within the step. It keeps its own copy of every stream's FIFO, since a RAM
// has only one read port. A FIFO is addressed by iteration, so nothing is ever popped.
module veal_operand #(
  parameter int REGISTERS  = 16,
  parameter int RESULTS    = 6,
  parameter int GENERATORS = 4,
  parameter int SLOTS      = 4
) (
  input  logic                     clk_i,
  input  logic                     advance_i,
  input  logic [REGISTERS*32-1:0]  registers_i,
  input  logic [RESULTS*32-1:0]    results_i,
  input  logic [GENERATORS*38-1:0] answers_i,     // answer_t
  input  logic [ 7:0]              source_i,
  input  logic [ 1:0]              iteration_i,
  input  logic [63:0]              immediates_i,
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

  logic [31:0] constant, register, stream, result;
  veal_choice #(.COUNT(4)) of_constants (
    .words_i({immediates_i, 32'd1, 32'd0}), .index_i(source_i[5:0]), .word_o(constant)
  );
  veal_choice #(.COUNT(REGISTERS)) of_registers (
    .words_i(registers_i), .index_i(source_i[5:0]), .word_o(register)
  );
  veal_choice #(.COUNT(GENERATORS)) of_streams (
    .words_i(streamed), .index_i(6'(source_i[5:3])), .word_o(stream)
  );
  veal_choice #(.COUNT(RESULTS)) of_results (
    .words_i(results_i), .index_i(source_i[5:0]), .word_o(result)
  );

  always_comb
    unique case (32'({source_i[7:6], 6'd0}))
      veal_pkg::FROM_REGISTER: value_o = register;
      veal_pkg::FROM_STREAM:   value_o = stream;
      veal_pkg::FROM_RESULT:   value_o = result;
      default:                 value_o = constant;
    endcase
endmodule
