`default_nettype none
// One operand. It is fetched in the step before its use, while the units are still working: their
// results come last, and pass through only one choice.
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
  input  logic [ 7:0]              source_i,
  input  logic [ 1:0]              iteration_i,
  input  logic [63:0]              immediates_i,
  input  logic [GENERATORS*38-1:0] answers_i,  // answer_t
  input  logic [REGISTERS*32-1:0]  registers_i,
  input  logic [REGISTERS-1:0]     shifts_i,
  input  logic [RESULTS*7-1:0]     destinations_i,
  input  logic [RESULTS*32-1:0]    results_i,
  input  logic [31:0]              float_i,    // what the source names, if it is a floating-point one
  output logic [31:0]              value_o
);
  localparam int SLOT_BITS = SLOTS > 1 ? $clog2(SLOTS) : 1;
  // The places in the choice, after the four constants.
  localparam int REGISTER = 4;
  localparam int FLOAT = 5;
  localparam int FIRST_STREAM = 6;
  localparam int FIRST_RESULT = FIRST_STREAM + GENERATORS;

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

  logic [31:0] kind, held, fetched;
  logic [RESULTS-1:0] passes;
  logic [6:0] named, passed;

  assign kind = 32'({source_i[7:6], 6'd0});
  veal_read #(.REGISTERS(REGISTERS), .PORTS(RESULTS)) read (
    .index_i(source_i[5:0]), .registers_i, .shifts_i, .destinations_i, .held_o(held), .passes_o(passes)
  );

  always_comb begin
    named = kind == veal_pkg::FROM_REGISTER ? 7'(REGISTER) : source_i[5:2] != '0 ? 7'(FLOAT) : 7'(source_i[1:0]);
    passed = '0;
    for (int generator = 0; generator < GENERATORS; generator++)
      if (kind == veal_pkg::FROM_STREAM && source_i[5:3] == 3'(generator)) named = 7'(FIRST_STREAM + generator);
    for (int port = 0; port < RESULTS; port++) begin
      if (kind == veal_pkg::FROM_RESULT && source_i[5:0] == 6'(port)) named = 7'(FIRST_RESULT + port);
      if (passes[port]) passed |= 7'(FIRST_RESULT + port);
    end
  end

  veal_choice #(.COUNT(FIRST_RESULT + RESULTS)) of_sources (
    .words_i({results_i, streamed, float_i, held, immediates_i, 32'd1, 32'd0}),
    .index_i(kind == veal_pkg::FROM_REGISTER && passes != '0 ? passed : named), .word_o(fetched)
  );
  always_ff @(posedge clk_i) if (advance_i) value_o <= fetched;
endmodule
