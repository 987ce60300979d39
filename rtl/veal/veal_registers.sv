`default_nettype none
// The register file. A register takes a write that names it or, if its bit of shifts_i is set, the
// value of the register below it. The mapper sees to it that only one of these happens at a time.
//
// A port's value is in results_o in the step after its write, whether or not it names a register.
// It goes from there into the file, which keeps the crossbar out of the units' step. registers_o
// is thus the file as this step leaves it, but for this step's own writes and records.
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
  output logic [PORTS*7-1:0]      destinations_o,  // writes_i without the values
  output logic [PORTS*32-1:0]     results_o
);
  logic sets, unused;
  logic [5:0] set_index;
  logic [31:0] set_value;
  logic [REGISTERS*32-1:0] current, below;

  assign sets = record_i.valid && 32'(record_i.kind) == veal_pkg::RECORD_REGISTER;
  assign {set_index, set_value} = {record_i.unit, record_i.value};
  assign below = current << 32;
  assign unused = ^{record_i.cycle, record_i.low, record_i.y};

  for (genvar port = 0; port < PORTS; port++) begin : ports
    assign destinations_o[port*7+:7] = writes_i[port*39+32+:7];
    always_ff @(posedge clk_i) if (advance_i) results_o[port*32+:32] <= writes_i[port*39+:32];
  end

  for (genvar index = 0; index < REGISTERS; index++) begin : registers
    logic [PORTS-1:0] named, named_q;
    logic is_held_q;
    logic [31:0] held_q, value;

    always_comb begin
      value = {32{is_held_q}} & held_q;
      for (int port = 0; port < PORTS; port++) begin
        named[port] = destinations_o[port*7+:7] == {1'b1, 6'(index)};
        value |= {32{named_q[port]}} & results_o[port*32+:32];
      end
    end
    assign current[index*32+:32] = value;
    assign registers_o[index*32+:32] = shifts_i[index] ? below[index*32+:32] : value;

    always_ff @(posedge clk_i)
      if (advance_i) begin
        {is_held_q, named_q} <= {named == '0, named};
        held_q <= sets && set_index == 6'(index) ? set_value : registers_o[index*32+:32];
      end
  end
endmodule
