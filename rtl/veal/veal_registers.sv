`default_nettype none
// The register file. A register takes a write that names it or, if its bit of shifts_i is set, the
// value of the register below it. The mapper sees to it that only one of these happens at a time.
// Each port's value can also be read for one step from results_o, whether or not it was written.
module veal_registers #(
  parameter int REGISTERS = 16,
  parameter int PORTS     = 6
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  veal_types_pkg::record_t record_i,
  input  logic [PORTS*39-1:0]     writes_i,  // write_t
  input  logic [REGISTERS-1:0]    shifts_i,
  output logic [REGISTERS*32-1:0] registers_o,
  output logic [PORTS*32-1:0]     results_o
);
  logic sets, unused;
  logic [5:0] set_index;
  logic [31:0] set_value;
  logic [REGISTERS*32-1:0] below;

  assign sets = record_i.valid && 32'(record_i.kind) == veal_pkg::RECORD_REGISTER;
  assign {set_index, set_value} = {record_i.unit, record_i.value};
  assign below = registers_o << 32;
  assign unused = ^{record_i.cycle, record_i.low, record_i.y};

  for (genvar index = 0; index < REGISTERS; index++) begin : registers
    logic is_set, is_named, changes;
    logic [31:0] value;
    assign is_set = sets && set_index == 6'(index);
    always_comb begin
      changes = is_set || shifts_i[index];
      value = {32{is_set}} & set_value | {32{shifts_i[index]}} & below[index*32+:32];
      for (int port = 0; port < PORTS; port++) begin
        is_named = writes_i[port*39+32+:7] == {1'b1, 6'(index)};
        changes |= is_named;
        value |= {32{is_named}} & writes_i[port*39+:32];
      end
    end
    always_ff @(posedge clk_i) if (advance_i && changes) registers_o[index*32+:32] <= value;
  end

  for (genvar port = 0; port < PORTS; port++) begin : results
    always_ff @(posedge clk_i) if (advance_i) results_o[port*32+:32] <= writes_i[port*39+:32];
  end
endmodule
