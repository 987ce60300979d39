`default_nettype none
// The low or the high word of the floating-point register or result that an operand names.
module veal_float_source #(
  parameter int REGISTERS = 16,
  parameter int PORTS     = 2
) (
  input  logic [5:0]              source_i,
  input  logic [REGISTERS*32-1:0] registers_i,
  input  logic [REGISTERS-1:0]    shifts_i,
  input  logic [PORTS*7-1:0]      destinations_i,
  input  logic [PORTS*32-1:0]     results_i,
  output logic [31:0]             word_o
);
  logic [31:0] held;
  logic [PORTS-1:0] passes;

  veal_read #(.REGISTERS(REGISTERS), .PORTS(PORTS)) read (
    .index_i({1'b0, source_i[4:0]}), .registers_i, .shifts_i, .destinations_i, .held_o(held), .passes_o(passes)
  );
  always_comb begin
    word_o = held;
    for (int port = 0; port < PORTS; port++)
      if (32'(source_i) >= veal_pkg::FROM_FLOAT_REGISTER ? passes[port] : source_i[3:0] == 4'(port))
        word_o = results_i[port*32+:32];
  end
endmodule
