`default_nettype none
// A region makes the shell's steps with their inputs, and the shell gets the outputs of each two
// steps later, however it stalls. The region here answers a quotient with that dividend.
module shell_relay_proof (
  input logic       clk_i, rst_i,
  input logic [1:0] start_i, advance_i, quotient_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic [1:0] start, advance;
  shell_pkg::to_region_t from_shell, to_region;
  shell_pkg::from_region_t from_region, to_shell;

  shell_relay #(.REGIONS(2)) unit (
    .shell_i(from_shell), .shell_o(to_shell), .start_o(start), .advance_o(advance),
    .region_o(to_region), .region_i(from_region), .*
  );

  always_comb begin
    from_shell = '0;
    from_shell.rst = rst_i;
    from_shell.quotient = 32'(quotient_i);
    from_region = '0;
    from_region.dividend = 32'({start, advance, to_region.quotient[1:0]});
  end

  logic [5:0] last_q, before_last_q;

  always_ff @(posedge clk_i) begin
    if (advance_i != '0) {before_last_q, last_q} <= {last_q, start_i, advance_i, quotient_i};
    if (rst_i) {before_last_q, last_q} <= '0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else assert (to_shell.dividend == 32'(before_last_q) && to_region.rst == rst_i);
endmodule
