`default_nettype none
// A row of a CCA. Each cell's byte holds its opcode, and two positions in the row before.
module veal_cca_row #(
  parameter int INPUTS     = 4,
  parameter int CELLS      = 6,
  parameter bit ARITHMETIC = 1'b1
) (
  input  logic [CELLS*8-1:0]   cells_i,
  input  logic [INPUTS*32-1:0] words_i,
  output logic [CELLS*32-1:0]  words_o
);
  localparam int BITS = $clog2(INPUTS);

  for (genvar index = 0; index < CELLS; index++) begin : cells
    logic [7:0] setting;
    logic [31:0] a, b;
    logic unused;
    assign setting = cells_i[index*8+:8];
    assign unused = setting[7];
    veal_choice #(.COUNT(INPUTS)) of_a (.words_i, .index_i(6'(setting[BITS+:BITS])), .word_o(a));
    veal_choice #(.COUNT(INPUTS)) of_b (.words_i, .index_i(6'(setting[0+:BITS])), .word_o(b));
    veal_cell #(.ARITHMETIC(ARITHMETIC)) operation (
      .code_i(3'(setting >> 2 * BITS)), .a_i(a), .b_i(b), .result_o(words_o[index*32+:32])
    );
  end
endmodule
