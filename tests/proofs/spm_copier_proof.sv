`default_nettype none
// A copy moves as many words as it was told to, to or from consecutive offsets. On the way out, the
// banks were read at the right offset in the cycle before.
module spm_copier_proof (
  input logic       clk_i, rst_i, set_i, moved_i,
  input logic [1:0] which,
  input logic [4:2] value
);
  logic first_q = 1'b1;
  logic busy, outward, is_placed_q, was_busy_q;
  logic [15:0] offset, offset_q;
  logic [4:2] left_q;
  logic [5:2] next_q;

  spm_copier unit (
    .register_i(12'(spm_pkg::COPY_ADDRESS) + {8'b0, which, 2'b00}), .value_i({27'b0, value, 2'b00}),
    .busy_o(busy), .outward_o(outward), .offset_o(offset), .address_o(), .words_o(), .*
  );

  always_ff @(posedge clk_i) begin
    first_q    <= 1'b0;
    offset_q   <= offset;
    was_busy_q <= busy;
    if (busy && moved_i) {left_q, next_q} <= {left_q - 3'd1, next_q + 4'd1};
    if (set_i && which == 1) {next_q, is_placed_q} <= {4'(value), 1'b1};
    if (set_i && which >= 2) {left_q, is_placed_q} <= {value, 1'b0};
    if (rst_i) {left_q, is_placed_q} <= '0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else begin
      assume (!(set_i && busy) && (!set_i || which < 2 || is_placed_q) && (was_busy_q || !moved_i));
      assert (busy == (left_q != '0));
      if (busy && moved_i) assert ((outward ? offset_q[5:2] : offset[5:2]) == next_q);
    end
endmodule
