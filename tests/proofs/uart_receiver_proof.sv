`default_nettype none
// At the fastest rate, each byte from the transmitter arrives once, with any gaps between them. Its
// last bit is followed, which is the one that a slip in the timing would reach first.
module uart_receiver_proof (
  input logic clk_i, valid_i, bit_i, others_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  logic ready, line, valid;
  logic [7:0] sent, received;
  logic owed_q, bit_q;

  assign sent = {bit_i, {7{others_i}}};

  uart_transmitter #(.CLOCKS_PER_BIT(4)) source (
    .rst_i(first_q), .ready_o(ready), .data_i(sent), .line_o(line), .*
  );
  uart_receiver #(.CLOCKS_PER_BIT(4)) unit (
    .rst_i(first_q), .line_i(line), .valid_o(valid), .data_o(received), .*
  );

  always_ff @(posedge clk_i) begin
    if (valid) owed_q <= 1'b0;
    if (valid_i && ready) {owed_q, bit_q} <= {1'b1, bit_i};
    if (first_q) owed_q <= 1'b0;
  end

  always_comb
    if (!first_q) begin
      if (valid) assert (owed_q && received[7] == bit_q);
      if (ready) assert (!owed_q || valid);
    end
endmodule
