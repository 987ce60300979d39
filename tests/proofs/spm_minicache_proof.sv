`default_nettype none
// Whatever was looked up before, a hit or the end of a fill gives the word that memory has. Memory is
// one bit in each word, a function of its address.
module spm_minicache_proof (
  input logic       clk_i, flush_i, look_i, fill_i,
  input logic [6:2] address
);
  logic first_q = 1'b1;
  logic hit, last, looked_q, filling_q;
  logic [6:2] asked_q;
  logic [2:0] word_q;
  logic [31:0] data;

  spm_minicache #(.BYTES(64)) unit (
    .address_i(30'(address)), .hit_o(hit), .data_o(data), .fill_last_o(last),
    .fill_data_i(32'(^{asked_q[6:5], word_q})), .*
  );

  always_ff @(posedge clk_i) begin
    first_q  <= 1'b0;
    looked_q <= look_i;
    if (look_i) {asked_q, word_q} <= {address, 3'd0};
    if (fill_i) word_q <= word_q + 3'd1;
    filling_q <= !first_q && (looked_q ? !hit : filling_q && !last);
  end

  always_comb
    if (first_q) assume (flush_i && !look_i && !fill_i);
    else begin
      assume (filling_q || (looked_q && !hit) ? !look_i && (filling_q || !fill_i) : !fill_i);
      assert (last == (fill_i && word_q == 3'd7));
      if (last || (looked_q && hit)) assert (data[0] == ^asked_q);
    end
endmodule
