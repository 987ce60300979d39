`default_nettype none
// Divides as ARM does: rounding toward zero, with 0 for a divisor of 0, and INT_MIN / -1 = INT_MIN.
//
// start_i, which is allowed only while ready_o is high, takes the operands. When ready_o is next
// high, quotient_o holds the result, and keeps it until the following start. That takes one cycle
// to line the operands up, one for each digit that their lengths leave room for in the quotient,
// one more if an operand is negative, and one more if just one is.
module shell_divider #(
  parameter int WIDTH      = 32,
  parameter int DIGIT_BITS = 3    // as many subtractions as fit in one cycle
) (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             start_i,
  input  logic             signed_i,
  input  logic [WIDTH-1:0] dividend_i,
  input  logic [WIDTH-1:0] divisor_i,
  output logic             ready_o,
  output logic [WIDTH-1:0] quotient_o
);
  localparam int DIGITS = (WIDTH + DIGIT_BITS - 1) / DIGIT_BITS;
  localparam int PADDED = DIGITS * DIGIT_BITS;
  localparam int COUNT_BITS = $clog2(DIGITS + 1);

  typedef enum logic [2:0] {
    READY,
    DROP_SIGNS,
    ALIGN,
    SUBTRACT,
    NEGATE
  } state_e;

  state_e state_q;
  logic negate_q;
  logic [COUNT_BITS-1:0] digits_q;
  logic [WIDTH-1:0] remainder_q, divisor_q;
  logic [PADDED-1:0] work_q;  // The dividend leaves at the top as the quotient enters below.

  assign ready_o    = state_q == READY;
  assign quotient_o = work_q[WIDTH-1:0];

  function automatic logic [COUNT_BITS-1:0] length(input logic [PADDED-1:0] value);
    length = '0;
    for (int digit = 0; digit < DIGITS; digit++)
      if (value[digit*DIGIT_BITS+:DIGIT_BITS] != '0) length = COUNT_BITS'(digit + 1);
  endfunction

  // The dividend's leading digits go straight to the remainder, as long as it stays shorter than
  // the divisor: they could only give zeros.
  logic shorter, is_zero;
  logic [COUNT_BITS-1:0] excess;
  logic [WIDTH+PADDED-1:0] aligned;

  assign {shorter, excess} = {1'b0, length(work_q)} - {1'b0, length(PADDED'(divisor_q))};
  assign is_zero = shorter || divisor_q == '0;

  always_comb begin
    aligned = {WIDTH'(work_q >> DIGIT_BITS), work_q << (PADDED - DIGIT_BITS)};
    for (int place = 0; place < COUNT_BITS; place++)
      if (excess[place]) aligned = aligned >> (DIGIT_BITS << place);
  end

  // One digit of restoring division.
  logic [WIDTH-1:0] remainder;
  logic [PADDED-1:0] work;
  logic [WIDTH:0] difference;

  always_comb begin
    {remainder, work} = {remainder_q, work_q};
    for (int place = 0; place < DIGIT_BITS; place++) begin
      // The remainder is no more than the dividend's bits used so far, so nothing is shifted out.
      {remainder, work} = {remainder, work} << 1;
      difference = {1'b0, remainder} - {1'b0, divisor_q};
      work[0] = !difference[WIDTH];
      if (work[0]) remainder = difference[WIDTH-1:0];
    end
  end

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      DROP_SIGNS: begin
        if (work_q[WIDTH-1]) work_q[WIDTH-1:0] <= -quotient_o;
        if (divisor_q[WIDTH-1]) divisor_q <= -divisor_q;
        state_q <= ALIGN;
      end
      ALIGN: begin
        {remainder_q, work_q} <= aligned;
        if (is_zero) work_q <= '0;
        digits_q <= excess;
        state_q  <= is_zero ? READY : SUBTRACT;
      end
      SUBTRACT: begin
        {remainder_q, work_q} <= {remainder, work};
        digits_q <= digits_q - 1'b1;
        if (digits_q == '0) state_q <= negate_q ? NEGATE : READY;
      end
      NEGATE: begin
        work_q[WIDTH-1:0] <= -quotient_o;
        state_q <= READY;
      end
      default:
      if (start_i) begin
        work_q    <= PADDED'(dividend_i);
        divisor_q <= divisor_i;
        negate_q  <= signed_i && dividend_i[WIDTH-1] != divisor_i[WIDTH-1];
        state_q   <= signed_i && (dividend_i[WIDTH-1] || divisor_i[WIDTH-1]) ? DROP_SIGNS : ALIGN;
      end
    endcase
    if (rst_i) state_q <= READY;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i && start_i) assert (ready_o);
`endif
endmodule
