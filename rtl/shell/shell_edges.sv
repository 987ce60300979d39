`default_nettype none
// A region's configuration cells, one for each switchable token edge. All are on out of reset,
// which is always safe. On a board a bitstream sets the switches, which can only add edges.
module shell_edges #(
  parameter int COUNT = 32
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             write_i,
  input  logic [COUNT-1:0] mask_i,
  input  logic [COUNT-1:0] switches_i,
  output logic [31:0]      edges_o
);
  logic [COUNT-1:0] cells_q;

  assign edges_o = 32'(switches_i) | 32'(cells_q);

  always_ff @(posedge clk_i) begin
    if (write_i) cells_q <= mask_i;
    if (rst_i) cells_q <= '1;
  end
endmodule
