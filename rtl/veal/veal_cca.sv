`default_nettype none
// A configurable compute accelerator: 15 cells in four rows, with four inputs and two outputs. It
// takes a group in each step, and writes its results at the end of the next. Those still have to
// reach the operands, so the first step also chooses the third row's inputs.
module veal_cca (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   advance_i,
  input  logic                   is_live_i,
  input  logic [119:0]           cells_i,
  input  logic [ 15:0]           destinations_i,
  input  logic [127:0]           operands_i,
  output veal_types_pkg::write_t first_o,
  output veal_types_pkg::write_t second_o
);
  logic [191:0] first_row;
  logic [127:0] second_row;
  logic [95:0] third_row;
  logic [63:0] fourth_row;
  logic [15:0] cells_q;
  logic [5:0] first_index_q, second_index_q;
  logic [1:0] writes_q;

  veal_cca_row #(.INPUTS(4), .CELLS(6), .ARITHMETIC(1'b1)) first (
    .clk_i, .advance_i, .cells_i(cells_i[47:0]), .words_i(operands_i), .words_o(first_row)
  );
  veal_cca_row #(.INPUTS(6), .CELLS(4), .ARITHMETIC(1'b0)) second (
    .clk_i, .advance_i, .cells_i(cells_i[79:48]), .words_i(first_row), .words_o(second_row)
  );
  veal_cca_row #(.INPUTS(4), .CELLS(3), .ARITHMETIC(1'b1), .PAUSES(1'b1)) third (
    .clk_i, .advance_i, .cells_i(cells_i[103:80]), .words_i(second_row), .words_o(third_row)
  );
  veal_cca_row #(.INPUTS(3), .CELLS(2), .ARITHMETIC(1'b0)) fourth (
    .clk_i, .advance_i, .cells_i(cells_q), .words_i(third_row), .words_o(fourth_row)
  );

  assign first_o  = {writes_q[0], first_index_q, fourth_row[31:0]};
  assign second_o = {writes_q[1], second_index_q, fourth_row[63:32]};

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      cells_q <= cells_i[119:104];
      {second_index_q, first_index_q} <= {destinations_i[13:8], destinations_i[5:0]};
      for (int index = 0; index < 2; index++)
        writes_q[index] <= is_live_i &&
            32'({destinations_i[8*index+6+:2], 6'd0}) == veal_pkg::FROM_REGISTER;
    end
    if (rst_i) writes_q <= '0;
  end
endmodule
