`default_nettype none
// A register file. A register takes a write that names it, a record's value or, if its bit of
// shifts_o is high, the value of the register below it. The mapper sees to it that only one of
// these happens at a time.
module veal_registers #(
  parameter int FILE      = 0,
  parameter int REGISTERS = 16,
  parameter int PORTS     = 6,
  parameter int CYCLES    = 16
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  veal_types_pkg::record_t record_i,
  input  veal_types_pkg::kernel_t kernel_i,
  input  logic [PORTS*7-1:0]      destinations_i,  // a valid bit and an index
  input  logic [PORTS*32-1:0]     results_i,
  output logic [REGISTERS-1:0]    shifts_o,
  output logic [REGISTERS*32-1:0] registers_o
);
  // The bits of a destination that tell these registers apart.
  localparam logic [6:0] TELLING = 7'h40 | 7'((1 << $clog2(REGISTERS)) - 1);

  logic [REGISTERS*32-1:0] below;
  logic [63:0] next_shifts, unused_shifts;
  logic [31:0] set_value;
  logic [6:0] set_destination;
  logic shifts_next, unused;

  assign below = registers_o << 32;
  assign set_value = record_i.value;
  assign set_destination = {
    record_i.valid && 32'(record_i.kind) == veal_pkg::RECORD_REGISTER && record_i.cycle[1:0] == 2'(FILE),
    record_i.unit
  };
  assign unused = ^next_shifts;

  veal_setting #(
    .KIND(veal_pkg::RECORD_SHIFT), .UNIT(FILE == veal_pkg::FILE_HIGH ? veal_pkg::FILE_LOW : FILE), .CYCLES(CYCLES)
  ) shifting (
    .clk_i, .advance_i, .record_i, .kernel_i, .next_is_set_o(shifts_next), .bits_o(unused_shifts),
    .next_bits_o(next_shifts)
  );
  always_ff @(posedge clk_i) if (advance_i) shifts_o <= next_shifts[REGISTERS-1:0] & {REGISTERS{shifts_next}};

  for (genvar index = 0; index < REGISTERS; index++) begin : registers
    logic [6:0] place;
    logic [31:0] value;

    always_comb begin
      place = 7'((set_destination & TELLING) == {1'b1, 6'(index)});
      for (int port = 0; port < PORTS; port++)
        if ((destinations_i[port*7+:7] & TELLING) == {1'b1, 6'(index)}) place |= 7'(2 + port);
    end
    veal_choice #(.COUNT(2 + PORTS)) of_writers (
      .words_i({results_i, set_value, below[index*32+:32]}), .index_i(place), .word_o(value)
    );
    always_ff @(posedge clk_i)
      if (advance_i && (shifts_o[index] || place != '0)) registers_o[index*32+:32] <= value;
  end
endmodule
