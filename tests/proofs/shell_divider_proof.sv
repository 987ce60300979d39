`default_nettype none
// Every division of five-bit numbers gives ARM's quotient in bounded time, and the quotient stays
// until the next start. There are three digits, and the first is partial, as it is at 32 bits.
module shell_divider_proof (
  input logic       clk_i, rst_i, start_i, signed_i,
  input logic [4:0] dividend_i, divisor_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  localparam int MOST_CYCLES = 6;

  logic ready;
  logic [4:0] quotient;
  shell_divider #(.WIDTH(5), .DIGIT_BITS(2)) unit (.ready_o(ready), .quotient_o(quotient), .*);

  logic signed [5:0] dividend, divisor, exact;
  logic started_q;
  logic [4:0] expected_q;
  logic [2:0] waited_q;

  assign dividend = {signed_i && dividend_i[4], dividend_i};
  assign divisor = {signed_i && divisor_i[4], divisor_i};
  assign exact = dividend / divisor;

  always_ff @(posedge clk_i) begin
    started_q <= (started_q || start_i) && !rst_i;
    if (start_i) expected_q <= divisor_i == 0 ? '0 : exact[4:0];
    waited_q <= ready || rst_i ? '0 : waited_q + 1'b1;
  end

  always_comb
    if (first_q) assume (rst_i);
    else begin
      if (start_i) assume (ready);
      if (!started_q) assert (ready);
      if (started_q && ready) assert (quotient == expected_q);
      assert (waited_q <= MOST_CYCLES);
    end
endmodule
