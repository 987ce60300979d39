`default_nettype none
// The ECP5's versions of two modules of rtl/veal, from the cells in ecp5_veal_cells.v.
module veal_broadcast (
  input  logic near_i,
  output logic far_o
);
  ecp5_long_wire long_wire (.A(near_i), .Z(far_o));
endmodule

module veal_choice #(
  parameter int COUNT = 2,
  parameter int WIDTH = 32
) (
  input  logic [COUNT*WIDTH-1:0] words_i,
  input  logic [6:0]             index_i,
  output logic [WIDTH-1:0]       word_o
);
  if (COUNT <= 2) begin : narrow
    assign word_o = words_i[(index_i[0] ? COUNT - 1 : 0)*WIDTH+:WIDTH];
  end else if (COUNT <= 16) begin : one_cell
    localparam int BITS = $clog2(COUNT);
    for (genvar position = 0; position < WIDTH; position++) begin : bits
      logic [15:0] column;
      for (genvar word = 0; word < 16; word++) begin : words
        assign column[word] = word < COUNT ? words_i[word%COUNT*WIDTH+position] : 1'b0;
      end
      if (BITS == 2) ecp5_mux4 mux (.D(column[3:0]), .S(index_i[1:0]), .Z(word_o[position]));
      else if (BITS == 3) ecp5_mux8 mux (.D(column[7:0]), .S(index_i[2:0]), .Z(word_o[position]));
      else ecp5_mux16 mux (.D(column), .S(index_i[3:0]), .Z(word_o[position]));
    end
  end else begin : tree
    localparam int PARTS = (COUNT + 15) / 16;
    logic [PARTS*WIDTH-1:0] chosen;
    for (genvar part = 0; part < PARTS; part++) begin : parts
      localparam int SIZE = COUNT - 16 * part < 16 ? COUNT - 16 * part : 16;
      veal_choice #(.COUNT(SIZE), .WIDTH(WIDTH)) leaf (
        .words_i(words_i[16*part*WIDTH+:SIZE*WIDTH]), .index_i, .word_o(chosen[part*WIDTH+:WIDTH])
      );
    end
    veal_choice #(.COUNT(PARTS), .WIDTH(WIDTH)) root (.words_i(chosen), .index_i(index_i >> 4), .word_o);
  end
endmodule
