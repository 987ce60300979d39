`default_nettype none
// Each fetch is one stride beyond the last, fetches and takes are conserved, and the generator
// offers no more than its count and its lead allow. Addresses are compared in their low bits.
module stream_address_proof (
  input logic        clk_i, open_i, close_i, fetch_i, take_i,
  input logic [31:0] start_i,
  input logic [15:0] stride_i,
  input logic [1:0]  size_i,
  input logic [4:0]  count_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  localparam int MAX_LEAD = 14;

  logic active, eager, ahead;
  logic [31:0] address;
  logic [1:0] size;
  stream_address #(.MAX_LEAD(MAX_LEAD)) unit (
    .first_i(start_i), .count_i(32'(count_i)), .active_o(active), .address_o(address),
    .size_o(size), .eager_o(eager), .ahead_o(ahead), .*
  );

  logic open_q;
  logic [3:0] next_q, stride_q;
  logic [1:0] size_q;
  logic [4:0] count_q, lead_q;

  always_ff @(posedge clk_i) begin
    open_q <= (open_q || open_i) && !close_i;
    if (!open_q) begin
      {stride_q, size_q, count_q, lead_q} <= {stride_i[3:0], size_i, count_i, 5'b0};
      next_q <= start_i[3:0] + stride_i[3:0];
    end else begin
      if (fetch_i) next_q <= next_q + stride_q;
      if (fetch_i && count_q != 0) count_q <= count_q - 1'b1;
      lead_q <= lead_q + fetch_i - take_i;
    end
  end

  always_comb
    if (first_q) assume (close_i);
    else begin
      assert (active == open_q);
      if (open_q) begin
        assume (!(take_i && !ahead && !fetch_i) && !(fetch_i && !eager && !take_i));
        assert (address[3:0] == next_q && size == size_q);
        assert (lead_q <= MAX_LEAD && ahead == (lead_q != 0));
        assert (eager == (count_q != 0 && lead_q < MAX_LEAD));
      end
    end
endmodule
