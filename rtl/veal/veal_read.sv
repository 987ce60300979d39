`default_nettype none
// Reads a register as this step will leave it. That is held_o, unless a port writes the register:
// then its bit of passes_o is high.
module veal_read #(
  parameter int REGISTERS = 16,
  parameter int PORTS     = 6
) (
  input  logic [5:0]              index_i,
  input  logic [REGISTERS*32-1:0] registers_i,
  input  logic [REGISTERS-1:0]    shifts_i,
  input  logic [PORTS*7-1:0]      destinations_i,
  output logic [31:0]             held_o,
  output logic [PORTS-1:0]        passes_o
);
  localparam int BITS = REGISTERS > 1 ? $clog2(REGISTERS) : 1;

  logic [(1 << BITS)-1:0] shifts;
  logic [BITS-1:0] index, below, held;

  assign shifts = (1 << BITS)'(shifts_i);
  assign index = index_i[BITS-1:0];
  assign below = index - 1'b1;
  assign held = shifts[index] ? below : index;
  veal_choice #(.COUNT(REGISTERS)) of_registers (
    .words_i(registers_i), .index_i(7'(held)), .word_o(held_o)
  );
  for (genvar port = 0; port < PORTS; port++) begin : bypass
    assign passes_o[port] = destinations_i[port*7+6] && destinations_i[port*7+:BITS] == index;
  end

  logic unused;
  assign unused = ^{index_i, destinations_i};
endmodule
