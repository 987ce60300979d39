`default_nettype none
// Every edge is on until the first write, and from then on as last written, or by its switch.
module shell_edges_proof (
  input logic       clk_i, rst_i, write_i,
  input logic [4:0] mask_i, switches_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic [31:0] edges;
  shell_edges #(.COUNT(5)) unit (.edges_o(edges), .*);

  logic written_q;
  logic [4:0] mask_q;

  always_ff @(posedge clk_i) begin
    written_q <= (written_q || write_i) && !rst_i;
    if (write_i) mask_q <= mask_i;
  end

  always_comb
    if (first_q) assume (rst_i);
    else assert (edges == (written_q ? 32'(mask_q | switches_i) : 32'h1f));
endmodule
