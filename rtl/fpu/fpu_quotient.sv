`default_nettype none
// Divides significands, or takes a square root, about 14 bits at a time. The result comes in the
// cycle 2 + 2 * STEPS, with a carry chain after the last register.
//
// A step multiplies the remainder by an estimate of the divisor's reciprocal, which gives a digit
// of 18 bits that is a little too small, and takes digit * divisor from the remainder. For a root,
// the divisor is the root so far plus half the digit, and the remainder is kept halved. What the
// result lacks after step i is more than 0 and less than 2^(1 - GAIN * (i + 1)); docs/fpu.md adds
// up the errors. The last digit is rounded up, and the sign of its remainder says if it should be.
module fpu_quotient #(
  parameter bit ROOT     = 0,
  parameter int FRACTION = 23,
  parameter int STEPS    = (FRACTION + 16) / 14
) (
  input  logic                clk_i,
  input  logic                advance_i,
  input  logic [FRACTION+1:0] dividend_i,  // From 1 to 2, or for a root to 4.
  input  logic [  FRACTION:0] divisor_i,   // For a root, the dividend scaled to below 2.
  output logic [FRACTION+3:0] result_o,    // One whole bit, and at the end a sticky one.
  output logic [FRACTION-1:0] payload_o    // The fraction of divisor_i, for the sake of NaNs.
);
  localparam int GAIN = (FRACTION + 2 + STEPS) / STEPS;
  // The bits after the point, of the result so far, of the divisor, and of the remainder.
  localparam int RESULT = FRACTION + 3;
  localparam int DIVISOR = ROOT ? RESULT : FRACTION;
  localparam int REMAINDER = DIVISOR + 17;
  // The bits of the last digit that lie beyond the result.
  localparam int EXCESS = 17 + GAIN * (STEPS - 1) - (FRACTION + 2);

  logic [FRACTION+1:0] dividend;
  logic [FRACTION:0] first_divisor;
  logic [17:0] first_estimate;
  wire [19:0] position =
      ROOT ? {dividend_i[FRACTION+1], divisor_i[FRACTION-1-:19]} : divisor_i[FRACTION-1-:20];
  fpu_reciprocal #(.ROOT(ROOT), .INDEX(GAIN - 7)) reciprocal (
    .clk_i, .advance_i, .position_i(position), .estimate_o(first_estimate)
  );
  fpu_delay #(.WIDTH(2 * FRACTION + 3), .CYCLES(2)) estimated (
    .clk_i, .advance_i, .value_i({dividend_i, divisor_i}), .value_o({dividend, first_divisor})
  );

  for (genvar i = 0; i < STEPS; i++) begin : step
    // The remainder is scaled by 2^(GAIN * i), and so is the digit.
    logic [REMAINDER+1:0] remainder, remainder_q, rest_q;
    logic [RESULT:0] result, result_q, next_result_q;
    logic [FRACTION:0] divisor, divisor_q, next_divisor_q;
    logic [17:0] estimate, digit, digit_q;
    logic [DIVISOR:0] factor_q;

    if (i == 0) begin : first
      assign remainder = {dividend, (REMAINDER - FRACTION)'(0)};
      assign result    = '0;
      assign divisor   = first_divisor;
      assign estimate  = first_estimate;
    end else begin : later
      assign remainder = step[i-1].rest_q << GAIN;
      assign result    = step[i-1].next_result_q;
      assign divisor   = step[i-1].next_divisor_q;
      fpu_delay #(.WIDTH(18), .CYCLES(2)) stepped (
        .clk_i, .advance_i, .value_i(step[i-1].estimate), .value_o(estimate)
      );
    end

    wire [17:0] guess = 18'(36'(remainder[REMAINDER+1-:18]) * 36'(estimate) >> 17);
    assign digit = i < STEPS - 1 ? guess : (guess >> EXCESS) + 1'b1 << EXCESS;
    wire [RESULT:0] share = (RESULT + 1)'({digit, RESULT'(0)} >> 17 + GAIN * i);

    always_ff @(posedge clk_i)
      if (advance_i) begin
        digit_q        <= digit;
        factor_q       <= ROOT ? (DIVISOR + 1)'(result + (share >> 1)) : (DIVISOR + 1)'(divisor);
        remainder_q    <= ROOT && i == 0 ? remainder >> 1 : remainder;
        result_q       <= result + share;
        divisor_q      <= divisor;

        rest_q         <= remainder_q - digit_q * factor_q;
        next_result_q  <= result_q;
        next_divisor_q <= divisor_q;
      end
  end

  // The last remainder is within two units of the last digit, either way.
  wire [DIVISOR+EXCESS+1:0] rest = step[STEPS-1].rest_q[DIVISOR+EXCESS+1:0];
  wire [FRACTION+2:0] rounded_up = step[STEPS-1].next_result_q[RESULT:1];
  assign result_o  = {rounded_up - (FRACTION + 3)'(rest[DIVISOR+EXCESS+1]), rest != '0};
  assign payload_o = step[STEPS-1].next_divisor_q[FRACTION-1:0];

  wire unused = ^{step[STEPS-1].rest_q, step[STEPS-1].next_result_q, step[STEPS-1].next_divisor_q};
endmodule
