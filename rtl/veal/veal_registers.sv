`default_nettype none
// A register file. A register takes a write that names it, a value that is set or, if its bit of
// shifts_i is high, the value of the register below it. The mapper sees to it that only one of
// these happens at a time.
module veal_registers #(
  parameter int REGISTERS = 16,
  parameter int PORTS     = 6
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  logic [6:0]              set_destination_i,  // a valid bit and an index
  input  logic [31:0]             set_value_i,
  input  logic [PORTS*7-1:0]      destinations_i,
  input  logic [PORTS*32-1:0]     results_i,
  input  logic [REGISTERS-1:0]    shifts_i,
  output logic [REGISTERS*32-1:0] registers_o
);
  // The bits of a destination that tell these registers apart.
  localparam logic [6:0] TELLING = 7'h40 | 7'((1 << $clog2(REGISTERS)) - 1);

  logic [REGISTERS*32-1:0] below;
  assign below = registers_o << 32;

  for (genvar index = 0; index < REGISTERS; index++) begin : registers
    logic [6:0] place;
    logic [31:0] value;

    always_comb begin
      place = 7'((set_destination_i & TELLING) == {1'b1, 6'(index)});
      for (int port = 0; port < PORTS; port++)
        if ((destinations_i[port*7+:7] & TELLING) == {1'b1, 6'(index)}) place |= 7'(2 + port);
    end
    veal_choice #(.COUNT(2 + PORTS)) of_writers (
      .words_i({results_i, set_value_i, below[index*32+:32]}), .index_i(place), .word_o(value)
    );
    always_ff @(posedge clk_i)
      if (advance_i && (shifts_i[index] || place != '0)) registers_o[index*32+:32] <= value;
  end
endmodule
