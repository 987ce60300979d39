`default_nettype none
// The registers of the ranges, and in the same cycle which of them an address lies in.
module spm_ranges #(
  parameter int COUNT = spm_pkg::RANGE_COUNT
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             set_i,
  input  logic [     11:0] register_i,
  input  logic [     31:6] value_i,
  input  logic [     31:6] address_i,
  output logic [COUNT-1:0] inside_o,
  // For each range, the low 16 bits of its start and of its end.
  output logic [16*COUNT-1:0] starts_o,
  output logic [16*COUNT-1:0] ends_o
);
  for (genvar i = 0; i < COUNT; i++) begin : ranges
    logic [31:6] start_q, end_q;

    always_ff @(posedge clk_i) begin
      if (set_i && 32'(register_i) == spm_pkg::RANGES + 8 * i) start_q <= value_i;
      if (set_i && 32'(register_i) == spm_pkg::RANGES + 8 * i + 4) end_q <= value_i;
      if (rst_i) {start_q, end_q} <= '0;
    end

    assign inside_o[i] = address_i >= start_q && address_i < end_q;
    assign starts_o[16*i+:16] = {start_q[15:6], 6'b0};
    assign ends_o[16*i+:16] = {end_q[15:6], 6'b0};
  end
endmodule
