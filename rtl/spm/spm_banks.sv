`default_nettype none
// The scratchpad itself: a bank for each byte of a word, with one port. A word that is read comes
// in the next cycle.
module spm_banks #(
  parameter int BYTES = 8192
) (
  input  logic        clk_i,
  // verilator lint_off UNUSEDSIGNAL
  input  logic [15:0] offset_i,  // The two lowest bits, and any above the size, do not matter.
  // verilator lint_on UNUSEDSIGNAL
  input  logic [ 3:0] write_i,
  input  logic [31:0] data_i,
  output logic [31:0] data_o
);
  localparam int BITS = $clog2(BYTES);

  for (genvar lane = 0; lane < 4; lane++) begin : banks
    logic [7:0] bytes[BYTES/4];
    logic [7:0] read_q;

    always_ff @(posedge clk_i)
      if (write_i[lane]) bytes[offset_i[BITS-1:2]] <= data_i[8*lane+:8];
      else read_q <= bytes[offset_i[BITS-1:2]];

    assign data_o[8*lane+:8] = read_q;
  end
endmodule
