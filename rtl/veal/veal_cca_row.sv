`default_nettype none
// A row of a CCA. Each cell's byte holds its opcode, and two positions in the row before. If
// PAUSES, the cells work a step after their inputs were chosen.
module veal_cca_row #(
  parameter int INPUTS     = 4,
  parameter int CELLS      = 6,
  parameter bit ARITHMETIC = 1'b1,
  parameter bit PAUSES     = 1'b0
) (
  input  logic                 clk_i,
  input  logic                 advance_i,
  input  logic [CELLS*8-1:0]   cells_i,
  input  logic [INPUTS*32-1:0] words_i,
  output logic [CELLS*32-1:0]  words_o
);
  localparam int BITS = $clog2(INPUTS);

  for (genvar index = 0; index < CELLS; index++) begin : cells
    logic [7:0] setting;
    logic [31:0] a, b;
    logic [66:0] chosen, chosen_q, work;
    logic unused;
    assign setting = cells_i[index*8+:8];
    assign unused = setting[7];
    veal_choice #(.COUNT(INPUTS)) of_a (.words_i, .index_i(7'(setting[BITS+:BITS])), .word_o(a));
    veal_choice #(.COUNT(INPUTS)) of_b (.words_i, .index_i(7'(setting[0+:BITS])), .word_o(b));
    assign chosen = {3'(setting >> 2 * BITS), a, b};
    always_ff @(posedge clk_i) if (advance_i && PAUSES) chosen_q <= chosen;
    assign work = PAUSES ? chosen_q : chosen;
    veal_cell #(.ARITHMETIC(ARITHMETIC)) operation (
      .code_i(work[66:64]), .a_i(work[63:32]), .b_i(work[31:0]), .result_o(words_o[index*32+:32])
    );
  end
endmodule
