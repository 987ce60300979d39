`default_nettype none
// Delays a value by some advancing cycles, or by none.
module fpu_delay #(
  parameter int WIDTH  = 1,
  parameter int CYCLES = 1
) (
  input  logic             clk_i,
  input  logic             advance_i,
  input  logic [WIDTH-1:0] value_i,
  output logic [WIDTH-1:0] value_o
);
  for (genvar i = 0; i <= CYCLES; i++) begin : tap
    logic [WIDTH-1:0] value;
    if (i == 0) begin : direct
      assign value = value_i;
    end else begin : held
      always_ff @(posedge clk_i) if (advance_i) value <= tap[i-1].value;
    end
  end
  assign value_o = tap[CYCLES].value;

  wire unused_without_cycles = clk_i && advance_i;
endmodule
